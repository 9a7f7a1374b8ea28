<?xml version="1.0"?>
<PhoronixTestSuite>
  <Metric>
    <Name>Total time</Name>
  </Metric>
</PhoronixTestSuite>
