// Weir's tracker: <script defer src="https://HOST/weir.js"></script>
// The build drops whole-line comments and indentation; docs/beacon.md has the tag's attributes.
(() => {
  const tag = /** @type {HTMLScriptElement | null} */ (document.currentScript);
  // A page that has the tag twice still counts once.
  const installed = Symbol.for("weir");
  if (!tag || installed in window) return;
  Reflect.set(window, installed, true);

  const endpoint = tag.dataset.endpoint || new URL("hit", tag.src).href;
  const visitGapMs = 30 * 60 * 1000;
  const tenYears = `;max-age=${10 * 365 * 24 * 60 * 60}`;
  const scope = `;path=/;samesite=lax${tag.dataset.domain ? `;domain=${tag.dataset.domain}` : ""}`;

  /**
   * @param {number} count
   * @returns {string}
   */
  const randomDigits = (count) =>
    Array.from(crypto.getRandomValues(new Uint32Array(count)), (n) => n % 10).join("");

  /**
   * Every value of a cookie. There are several if the old script set one for a wider domain.
   * @param {string} name
   * @returns {string[]}
   */
  const readCookies = (name) => {
    try {
      const pairs = document.cookie.split(/; */).map((pair) => pair.split("="));
      return pairs.filter(([key, value]) => key === name && value).map(([, value]) => value);
    } catch {
      // Sandboxed frames forbid cookies.
      return [];
    }
  };

  /**
   * @param {string} cookie
   * @returns {void}
   */
  const writeCookie = (cookie) => {
    try {
      document.cookie = cookie + scope;
    } catch {
      // The hit still counts, as a new visitor's.
    }
  };

  /**
   * Counts a page view in the cookies.
   * @returns {{visitor: string, visit: string, remembered: boolean}}
   */
  const identify = () => {
    const usesOtherEdition = !readCookies("jt_stat_uv")[0] && readCookies("ar_stat_uv")[0];
    const name = usesOtherEdition ? "ar_stat_" : "jt_stat_";
    const visitor = readCookies(`${name}uv`)[0] || randomDigits(20);
    const visits = readCookies(`${name}ss`).map((value) => value.split("_"));
    const [id, views, time] = visits.sort((a, b) => Number(b[2]) - Number(a[2]))[0] || [];
    const now = Date.now();
    const continues = now - Number(time) <= visitGapMs;
    const visit = continues ? `${id}_${Number(views) + 1}_${now}` : `${randomDigits(10)}_0_${now}`;
    // Browsers cap a cookie's life, so the visitor's is renewed on every page.
    writeCookie(`${name}uv=${visitor}${tenYears}`);
    writeCookie(`${name}ss=${visit}`);
    return { visitor, visit, remembered: readCookies(`${name}uv`).includes(visitor) };
  };

  /**
   * Only a 503 is retried: it alone proves that the hit was not stored.
   * @param {string} body
   * @param {number} retries
   * @returns {Promise<void>}
   */
  const send = (body, retries) =>
    fetch(endpoint, { method: "POST", body, keepalive: true, credentials: "omit" }).then(
      (reply) => {
        if (reply.status === 503 && retries) setTimeout(() => send(body, retries - 1), 5000);
      },
      () => {},
    );

  /**
   * @param {string} url
   * @param {string} ref
   * @returns {void}
   */
  const count = (url, ref) => {
    const { visitor, visit, remembered } = identify();
    const parameters = new URLSearchParams({
      url,
      urlname: url.slice(url.lastIndexOf("/") + 1),
      title: document.title.slice(0, 1000),
      chset: document.characterSet,
      scr: `${screen.width}x${screen.height}`,
      col: `${screen.colorDepth}-bit`,
      lg: navigator.language.toLowerCase(),
      je: "0",
      ce: remembered ? "1" : "0",
      fv: "",
      cnv: `${Math.random()}`,
      ref,
      uagent: navigator.userAgent,
      stat_uv: visitor,
      stat_ss: visit,
    });
    // To the agent, a + is a plus.
    send(`${parameters}`.replace(/\+/g, "%20"), 3);
  };

  /**
   * An anchor is a place in a page; #/ and #! are how some routers name another page.
   * @param {string} url
   * @returns {string}
   */
  const pageOf = (url) => url.replace(/#(?![/!]).*/, "");

  let current = "";

  /** @returns {void} */
  const countIfMoved = () => {
    const [from, to] = [current, location.href];
    if (!from || pageOf(from) === pageOf(to)) return;
    current = to;
    // Routers set the title after the address.
    setTimeout(() => count(to, from));
  };

  /** @returns {void} */
  const countLoad = () => {
    current = location.href;
    count(current, document.referrer);
  };

  for (const method of /** @type {const} */ (["pushState", "replaceState"])) {
    const original = history[method];
    history[method] = (...args) => {
      original.apply(history, args);
      countIfMoved();
    };
  }
  addEventListener("popstate", countIfMoved);
  addEventListener("pageshow", (event) => event.persisted && countLoad());

  /**
   * A page that is loaded ahead of a click counts only once it is shown.
   * @returns {void}
   */
  const start = () => {
    if (Reflect.get(document, "prerendering"))
      document.addEventListener("prerenderingchange", countLoad);
    else countLoad();
  };
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", start);
  else start();
})();
