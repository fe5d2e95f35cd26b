// Runs the tracker, as built, against a small stand-in for a browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import vm from "node:vm";
import { gzipSync } from "node:zlib";

const script = readFileSync(process.argv[2], "utf8");

class Browser {
  cookies = new Map();
  written = [];
  hits = [];
  now = 1_700_000_000_000;
  blocksCookies = false;
  status = 200;

  open(address, { title = "Title", dataset = {} } = {}) {
    const browser = this;
    const listeners = {};
    const timers = [];
    const location = { href: address };
    const move = (_state, _unused, url) => {
      location.href = new URL(url ?? location.href, location.href).href;
    };
    const window = vm.createContext({
      URL,
      URLSearchParams,
      crypto,
      location,
      Date: { now: () => this.now },
      history: { pushState: move, replaceState: move },
      screen: { width: 1280, height: 720, colorDepth: 24 },
      navigator: { language: "zh-CN", userAgent: "Demo 100%+x" },
      setTimeout: (action) => timers.push(action),
      addEventListener: (name, listener) => {
        listeners[name] = listener;
      },
      fetch: async (url, { body }) => {
        this.hits.push({ to: url, body, ...Object.fromEntries(new URLSearchParams(body)) });
        return { status: this.status };
      },
      document: {
        title,
        characterSet: "UTF-8",
        referrer: "",
        currentScript: { src: "https://stats.example/w/weir.js", dataset },
        get cookie() {
          return Array.from(browser.cookies, (pair) => pair.join("=")).join("; ");
        },
        set cookie(text) {
          browser.written.push(text);
          if (!browser.blocksCookies) browser.cookies.set(...text.split(";")[0].split("="));
        },
      },
    });
    vm.runInContext(`window = globalThis; ${script}`, window);
    const settle = async () => {
      await new Promise(setImmediate);
      for (const action of timers.splice(0)) action();
    };
    return { window, listeners, settle };
  }
}

test("it is under 2 KB gzipped", () => assert.ok(gzipSync(script).length < 2000));

test("a hit has the 15 parameters, fully escaped", () => {
  const browser = new Browser();
  browser.open("https://shop.example/p?a=1&b=2#top", { title: "C# & C++ | 首页 \ud83d" });
  const [hit] = browser.hits;
  assert.equal(hit.to, "https://stats.example/w/hit");
  assert.equal(
    hit.body.replace(/=[^&]*/g, ""),
    "url&urlname&title&chset&scr&col&lg&je&ce&fv&cnv&ref&uagent&stat_uv&stat_ss",
  );
  assert.doesNotMatch(hit.body, /[+#|?/ ]/);
  assert.equal(hit.url, "https://shop.example/p?a=1&b=2#top");
  assert.equal(hit.title, "C# & C++ | 首页 \ufffd");
  assert.match(hit.stat_uv, /^\d{20}$/);
  assert.match(hit.stat_ss, /^\d{10}_0_1700000000000$/);
});

for (const prefix of ["jt", "ar"]) {
  test(`a visitor with ${prefix}_ cookies stays known, and the visit goes on`, () => {
    const browser = new Browser();
    browser.cookies.set(`${prefix}_stat_uv`, "01234567890123456789");
    browser.cookies.set(`${prefix}_stat_ss`, `0987654321_4_${browser.now - 1000}`);
    browser.open("https://shop.example/");
    assert.equal(browser.hits[0].stat_uv, "01234567890123456789");
    assert.equal(browser.hits[0].stat_ss, `0987654321_5_${browser.now}`);
    assert.equal(browser.cookies.size, 2);
  });
}

test("a visit ends after more than 30 minutes, but not when the clock goes back", () => {
  const browser = new Browser();
  for (const gap of [0, 1_800_000, -9_000_000, 1_800_001]) {
    browser.now += gap;
    browser.open("https://shop.example/");
  }
  assert.deepEqual(
    browser.hits.map((hit) => hit.stat_ss.split("_")[1]),
    ["0", "1", "2", "0"],
  );
  assert.equal(new Set(browser.hits.map((hit) => hit.stat_uv)).size, 1);
});

test("cookies name no domain unless told to, so every host accepts them", () => {
  const browser = new Browser();
  browser.open("https://shop.co.uk/");
  assert.doesNotMatch(browser.written.join(), /domain/);
  browser.open("https://shop.co.uk/", { dataset: { domain: "shop.co.uk" } });
  assert.match(browser.written.at(-1), /;domain=shop.co.uk$/);
});

test("with cookies blocked, hits still count", () => {
  const browser = new Browser();
  browser.blocksCookies = true;
  browser.open("https://shop.example/");
  assert.equal(browser.hits[0].ce, "0");
});

test("each single-page navigation counts once", async () => {
  const browser = new Browser();
  const { window, listeners, settle } = browser.open("https://shop.example/a");
  window.history.replaceState({}, "", "/a");
  window.history.pushState({}, "", "/b");
  window.history.replaceState({}, "", "/c");
  for (const address of ["/c#anchor", "/c#/route", "/a"]) {
    window.location.href = `https://shop.example${address}`;
    listeners.popstate();
  }
  await settle();
  assert.deepEqual(
    browser.hits.map((hit) => hit.urlname),
    ["a", "b", "c", "route", "a"],
  );
  assert.equal(browser.hits[1].ref, "https://shop.example/a");
});

test("a page restored by Back counts again, and a tag given twice does not", async () => {
  const browser = new Browser();
  const a = browser.open("https://shop.example/a");
  a.listeners.pageshow({ persisted: false });
  vm.runInContext(script, a.window);
  browser.open("https://shop.example/b");
  a.listeners.pageshow({ persisted: true });
  a.listeners.popstate();
  await a.settle();
  assert.deepEqual(
    browser.hits.map((hit) => hit.urlname),
    ["a", "b", "a"],
  );
});

test("a hit that was refused with 503 is sent again until it is taken", async () => {
  const browser = new Browser();
  browser.status = 503;
  const { settle } = browser.open("https://shop.example/");
  browser.status = 200;
  await settle();
  await settle();
  assert.deepEqual(browser.hits, [browser.hits[0], browser.hits[0]]);
});
