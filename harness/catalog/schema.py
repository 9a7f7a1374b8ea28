"""The elements that definition files may hold. Any other is most likely mistyped."""

# For each file, the children of each element that has any.
CHILDREN = {
    "test-definition.xml": {
        "PhoronixTestSuite": "TestInformation TestProfile TestSettings",
        "TestInformation": """
            Title SubTitle AppVersion Description ResultScale Proportion DisplayFormat Executable
            TimesToRun IgnoreRuns ResultQuantifier PreInstallMessage PostInstallMessage
            InstallationAgreement""",
        "TestProfile": """
            Version TestType SoftwareType License Status InternalTags Maintainer ProjectURL
            RepositoryURL SupportedPlatforms SupportedArchitectures ExternalDependencies
            SystemDependencies RequiresDisplay RequiresInternet InstallRequiresInternet
            RequiresNetwork RequiresRoot RequiresRootInstall EnvironmentSize EnvironmentTestingSize
            RequiresCoreVersionMin RequiresCoreVersionMax RemoveInstallDirectoryOnReinstall Extends
            AllowResultsSharing AutoSaveResults EstimatedTimePerRun
            PythonImports Prepare CpuIndex""",
        "TestSettings": "Default Option DefaultCase Exclude OnRequest Without Trials",
        "Without": "Case Packages",
        "Trials": "Least Most CaseSeconds TimeoutSeconds",
        "Default": "Arguments PostArguments MinimumLength MaximumLength AllowCacheShare",
        "Option": """
            DisplayName Identifier ArgumentPrefix ArgumentPostfix DefaultEntry Message Menu
            Paired Unlisted Accepts Pattern""",
        "Menu": "Entry",
        "Entry": "Name Value Message Requirements Needs Means",
    },
    "results-definition.xml": {
        "PhoronixTestSuite": "ResultsParser SystemMonitor ExtraData ImageParser Metric",
        "Metric": """
            Name Role Exclusive MatchToTestArguments ResultScale ResultProportion
            AppendToArgumentsDescription""",
        "ResultsParser": """
            OutputTemplate MatchToTestArguments ResultKey FileFormat DeleteOutputBefore
            DeleteOutputAfter LineHint LineBeforeHint LineAfterHint TurnCharsToSpace
            ResultBeforeString ResultAfterString StripFromResult StripResultPostfix MultiMatch
            DivideResultBy DivideResultDivisor MultiplyResultBy ResultScale ResultProportion
            DisplayFormat ResultPrecision ArgumentsDescription AppendToArgumentsDescription
            Importance""",
        "SystemMonitor": "Sensor PollingFrequency Report MinimumTime",
    },
    "downloads.xml": {
        "PhoronixTestSuite": "Downloads",
        "Downloads": "Package",
        "Package": """
            URL FileName FileSize SHA256 SHA384 MD5 PlatformSpecific ArchitectureSpecific Optional
            ForOption""",
    },
    "changelog.xml": {"PhoronixTestSuite": "Change", "Change": "Version Date Text"},
    "suite-definition.xml": {
        "PhoronixTestSuite": "SuiteInformation Execute",
        "SuiteInformation": """
            Title Version TestType Description Maintainer PreRunMessage PostRunMessage RunMode
            RequiresCoreVersionMin RequiresCoreVersionMax Status""",
        "Execute": "Test Arguments Description Mode OptionSelect",
    },
}
