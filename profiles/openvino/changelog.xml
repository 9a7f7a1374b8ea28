<?xml version="1.0"?>
<PhoronixTestSuite>
  <Change>
    <Version>1.0.0</Version>
    <Date>2027-01-02</Date>
    <Text>First version: generated, Open Model Zoo and user-supplied models, for latency or throughput.</Text>
  </Change>
  <Change>
    <Version>1.1.0</Version>
    <Date>2027-01-04</Date>
    <Text>Auto threads are OpenVINO's own choice, which differs on machines with two sockets, two kinds of core or hyper-threads. A model's state is reset before each call. Seeded flags, lengths and indices agree with the other inputs, and values that steer the work are asked for.</Text>
  </Change>
</PhoronixTestSuite>
