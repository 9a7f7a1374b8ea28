<?xml version="1.0"?>
<PhoronixTestSuite>
  <Metric>
    <Name>Score</Name>
  </Metric>
</PhoronixTestSuite>
