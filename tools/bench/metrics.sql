-- The peer: one day's metrics in DuckDB. It reads the files once, and only the columns it needs.
SET preserve_insertion_order = false;

CREATE TEMP TABLE day AS
  SELECT split_part(stat_ss, '_', 1) AS visit, split_part(stat_ss, '_', 3)::BIGINT AS time,
    stat_uv, cip, urlname
  FROM hits(@files@);

CREATE TEMP TABLE visitors AS SELECT DISTINCT stat_uv FROM day;

SELECT pv, uv, vv, br, new_ip, new_cust, avg_time,
  round(visit_pages / vv, 2) AS avg_deep, round(visitor_pages / uv, 2) AS avg_deep_visitor
FROM
  (SELECT sum(hits)::BIGINT AS pv, count(*) AS vv, round(avg((hits = 1)::INT), 4) AS br,
     round(avg(duration), 4) AS avg_time
   FROM (SELECT count(*) AS hits, max(time) - min(time) AS duration FROM day GROUP BY visit)),
  (SELECT count(*) AS visit_pages FROM (SELECT DISTINCT visit, urlname FROM day)),
  (SELECT count(*) AS visitor_pages FROM (SELECT DISTINCT stat_uv, urlname FROM day)),
  (SELECT count(*) AS uv FROM visitors),
  (SELECT count(*) AS new_cust FROM visitors ANTI JOIN seen_visitors USING (stat_uv)),
  (SELECT count(*) AS new_ip
   FROM (SELECT DISTINCT cip FROM day) ANTI JOIN seen_addresses USING (cip));
