<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>Milliseconds: #_RESULT_# min: #_MIN_RESULT_# max: #_MAX_RESULT_#</OutputTemplate>
  </ResultsParser>
</PhoronixTestSuite>
