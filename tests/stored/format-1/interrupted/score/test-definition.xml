<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>score</Title>
    <Description>Runs a command.</Description>
    <ResultScale>Points</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>score</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux, MacOSX</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>System</TestType>
    <License>Free</License>
    <Status>Unverified</Status>
  </TestProfile>
  <TestSettings>
    <!-- An option's value reaches the program as an argument. For example:
    <Option>
      <DisplayName>Size</DisplayName>
      <Identifier>size</Identifier>
      <Menu>
        <Entry><Name>Small</Name><Value>1000</Value></Entry>
        <Entry><Name>Large</Name><Value>100000</Value></Entry>
      </Menu>
    </Option>
    -->
  </TestSettings>
</PhoronixTestSuite>
