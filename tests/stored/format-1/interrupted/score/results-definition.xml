<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>Score: #_RESULT_#</OutputTemplate>
  </ResultsParser>
</PhoronixTestSuite>
