<?xml version="1.0"?>
<PhoronixTestSuite>
  <Metric>
    <Name>Items per second</Name>
  </Metric>
  <Metric>
    <Name>Milliseconds per request</Name>
    <ResultScale>ms</ResultScale>
    <ResultProportion>LIB</ResultProportion>
    <Role>secondary</Role>
  </Metric>
  <Metric>
    <Name>Mean latency</Name>
    <MatchToTestArguments> --rate </MatchToTestArguments>
    <Exclusive>TRUE</Exclusive>
    <ResultScale>Mean Latency (ms)</ResultScale>
    <ResultProportion>LIB</ResultProportion>
  </Metric>
</PhoronixTestSuite>
