<?xml version="1.0"?>
<PhoronixTestSuite>
  <Metric>
    <Name>Decoding</Name>
  </Metric>
  <Metric>
    <Name>Prompt</Name>
    <ResultScale>Prompt Tokens Per Second</ResultScale>
    <Role>primary</Role>
  </Metric>
  <Metric>
    <Name>First token</Name>
    <ResultScale>Time To First Token (ms)</ResultScale>
    <ResultProportion>LIB</ResultProportion>
    <Role>secondary</Role>
  </Metric>
</PhoronixTestSuite>
