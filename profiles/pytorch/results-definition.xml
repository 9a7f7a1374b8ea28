<?xml version="1.0"?>
<PhoronixTestSuite>
  <Metric>
    <Name>Batches per second</Name>
  </Metric>
</PhoronixTestSuite>
