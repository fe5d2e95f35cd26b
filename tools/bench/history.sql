-- The peer's set-up, which is not timed: like Weir, it keeps the earlier days' distinct keys.
CREATE MACRO hits(files) AS TABLE
  FROM read_csv(files, delim = '|', quote = '', escape = '', header = false, auto_detect = false,
    hive_partitioning = false,
    columns = {url: TEXT, urlname: TEXT, title: TEXT, chset: TEXT, src: TEXT, col: TEXT, lg: TEXT,
      je: TEXT, ec: TEXT, fv: TEXT, cn: TEXT, ref: TEXT, uagent: TEXT, stat_uv: TEXT,
      stat_ss: TEXT, cip: TEXT});

CREATE TABLE seen_visitors AS SELECT DISTINCT stat_uv FROM hits(@files@);
CREATE TABLE seen_addresses AS SELECT DISTINCT cip FROM hits(@files@);
