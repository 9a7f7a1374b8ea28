<?xml version="1.0"?>
<PhoronixTestSuite>
  <!-- One figure, named for what the model reads, so that a failure lands in its row too. -->
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model resnet</MatchToTestArguments>
    <ResultScale>FPS</ResultScale>
  </Metric>
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model mobilenet</MatchToTestArguments>
    <ResultScale>FPS</ResultScale>
  </Metric>
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model yolo</MatchToTestArguments>
    <ResultScale>FPS</ResultScale>
  </Metric>
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model vit</MatchToTestArguments>
    <ResultScale>FPS</ResultScale>
  </Metric>
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model bert</MatchToTestArguments>
    <ResultScale>QPS</ResultScale>
  </Metric>
  <!-- The user's own model, whose path may be quoted. -->
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model /</MatchToTestArguments>
    <ResultScale>Items Per Second</ResultScale>
  </Metric>
  <Metric>
    <Name>Items per second</Name>
    <MatchToTestArguments>--model '</MatchToTestArguments>
    <ResultScale>Items Per Second</ResultScale>
  </Metric>
  <Metric>
    <Name>Mean latency</Name>
    <MatchToTestArguments> --rate </MatchToTestArguments>
    <Exclusive>TRUE</Exclusive>
    <ResultScale>Mean Latency (ms)</ResultScale>
    <ResultProportion>LIB</ResultProportion>
  </Metric>
</PhoronixTestSuite>
