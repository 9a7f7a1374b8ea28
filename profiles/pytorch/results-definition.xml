<?xml version="1.0"?>
<PhoronixTestSuite>
  <Metric>
    <Name>Batches per second</Name>
  </Metric>
  <Metric>
    <Name>Mean latency</Name>
    <MatchToTestArguments> --rate </MatchToTestArguments>
    <Exclusive>TRUE</Exclusive>
    <ResultScale>Mean Latency (ms)</ResultScale>
    <ResultProportion>LIB</ResultProportion>
  </Metric>
</PhoronixTestSuite>
