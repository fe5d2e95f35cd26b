# A site behind a proxy, with days that follow Shanghai's clock, in compressed files.
a1:
  sources:
    r1:
      type: beacon
      bind: "::"
      port: 8080
      trustedProxies: [10.0.0.0/8]
      channels: [c1]
  channels:
    c1:
      type: file
  sinks:
    k1:
      type: hdfs
      channel: c1
      hdfs:
        path: /data/flux/reportTime=%Y-%m-%d
        timeZone: Asia/Shanghai
        codeC: snappy
        rollInterval: 600
