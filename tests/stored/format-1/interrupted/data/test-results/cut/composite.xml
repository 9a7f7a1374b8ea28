<?xml version="1.0" encoding="UTF-8"?>
<PhoronixTestSuite>
  <Generated>
    <Title>cut</Title>
    <LastModified>2027-01-04 12:17:41</LastModified>
    <TestClient>pts-py v0.1.0</TestClient>
    <Description></Description>
    <Notes></Notes>
  </Generated>
  <System>
    <Identifier>box a</Identifier>
    <Hardware>Processor: AMD EPYC (2 Cores), Chipset: Intel Device 0d57, Memory: 24GB, Disk: 275GB</Hardware>
    <Software>OS: Debian 12, Kernel: 6.18.44-fc-v5939 (x86_64), Compiler: GCC 12.2.0 + CUDA 13.0, File-System: ext4, System Layer: Docker + VM</Software>
    <User></User>
    <TimeStamp>2027-01-04 12:17:38</TimeStamp>
    <TestClientVersion>0.1.0</TestClientVersion>
    <Notes></Notes>
    <JSON>{"cpu-family":"Zen 3","cpu-extensions":"SSE 4.2 + AVX + AVX2","cpu-microcode":"0x1000065","python":"Python 3.11.7","disk-scheduler":"MQ-DEADLINE","disk-mount-options":"discard,relatime,rw","kernel-parameters":"mitigations=auto,no_guest_host,no_guest_guest","kernel-extra-details":"Transparent Huge Pages: madvise","security":"gather_data_sampling: Not affected + ghostwrite: Not affected + indirect_target_selection: Not affected + itlb_multihit: Not affected + l1tf: Not affected + mds: Not affected + meltdown: Not affected + mmio_stale_data: Not affected + old_microcode: Not affected + reg_file_data_sampling: Not affected + retbleed: Not affected + spec_rstack_overflow: Mitigation of Safe RET + spec_store_bypass: Mitigation of Speculative Store Bypass disabled via prctl + spectre_v1: Mitigation of usercopy/swapgs barriers and __user pointer sanitization + spectre_v2: Mitigation of Retpolines; IBPB: conditional; IBRS_FW; STIBP: disabled; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected + srbds: Not affected + tsa: Mitigation of Clear CPU buffers: user/kernel boundary + tsx_async_abort: Not affected + vmscape: Not affected","pts-py":"{\"format\":1,\"id\":\"83582ae67fc2e966-0\",\"pairing\":\"83582ae67fc2e966\",\"virtual\":true,\"probe\":{\"version\":1,\"threads\":2,\"kernels\":{\"sync\":[0.056819,0.06558],\"gemm\":[5.5213,5.5718]},\"library\":\"numpy 2.4.6\"},\"seed\":1497289951,\"duration_s\":1.2,\"install_s\":{\"local/napping\":0.2,\"local/score\":0.0,\"py/pybench-1.0.0\":0.2},\"packages\":{\"local/napping\":{\"python\":\"3.11.7\"},\"py/pybench-1.0.0\":{\"python\":\"3.11.7\"}}}"}</JSON>
  </System>
  <System>
    <Identifier>box b</Identifier>
    <Hardware>Processor: AMD EPYC (2 Cores), Chipset: Intel Device 0d57, Memory: 24GB, Disk: 275GB</Hardware>
    <Software>OS: Debian 12, Kernel: 6.18.44-fc-v5939 (x86_64), Compiler: GCC 12.2.0 + CUDA 13.0, File-System: ext4, System Layer: Docker + VM</Software>
    <User></User>
    <TimeStamp>2027-01-04 12:17:38</TimeStamp>
    <TestClientVersion>0.1.0</TestClientVersion>
    <Notes></Notes>
    <JSON>{"cpu-family":"Zen 3","cpu-extensions":"SSE 4.2 + AVX + AVX2","cpu-microcode":"0x1000065","python":"Python 3.11.7","disk-scheduler":"MQ-DEADLINE","disk-mount-options":"discard,relatime,rw","kernel-parameters":"mitigations=auto,no_guest_host,no_guest_guest","kernel-extra-details":"Transparent Huge Pages: madvise","security":"gather_data_sampling: Not affected + ghostwrite: Not affected + indirect_target_selection: Not affected + itlb_multihit: Not affected + l1tf: Not affected + mds: Not affected + meltdown: Not affected + mmio_stale_data: Not affected + old_microcode: Not affected + reg_file_data_sampling: Not affected + retbleed: Not affected + spec_rstack_overflow: Mitigation of Safe RET + spec_store_bypass: Mitigation of Speculative Store Bypass disabled via prctl + spectre_v1: Mitigation of usercopy/swapgs barriers and __user pointer sanitization + spectre_v2: Mitigation of Retpolines; IBPB: conditional; IBRS_FW; STIBP: disabled; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected + srbds: Not affected + tsa: Mitigation of Clear CPU buffers: user/kernel boundary + tsx_async_abort: Not affected + vmscape: Not affected","pts-py":"{\"format\":1,\"id\":\"83582ae67fc2e966-1\",\"pairing\":\"83582ae67fc2e966\",\"variant\":[\"env=OMP_NUM_THREADS=1\"],\"virtual\":true,\"probe\":{\"version\":1,\"threads\":2,\"kernels\":{\"sync\":[0.056819,0.06558],\"gemm\":[5.5213,5.5718]},\"library\":\"numpy 2.4.6\"},\"seed\":1497289951,\"duration_s\":1.2,\"install_s\":{\"local/napping\":0.2,\"local/score\":0.0,\"py/pybench-1.0.0\":0.2},\"packages\":{\"local/napping\":{\"python\":\"3.11.7\"},\"py/pybench-1.0.0\":{\"python\":\"3.11.7\"}}}"}</JSON>
  </System>
  <Result>
    <Identifier>local/napping</Identifier>
    <Title>napping</Title>
    <AppVersion></AppVersion>
    <Arguments></Arguments>
    <Description></Description>
    <Scale>ms</Scale>
    <Proportion>LIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>box a</Identifier>
        <Value>10.0994</Value>
        <RawString>10.089706600002:10.109114800002</RawString>
        <JSON>{"test-run-times":"0.14:0.14","min-result":10.0782,"max-result":10.1218,"pts-py":{"format":1,"stop":"interrupted","rounds":[0,1],"peak_memory_mb":14.1,"conditions":{"Other processes' CPU (%)":[0.0,0.0],"Steal (%)":[0.0,0.0],"Quota throttling (%)":[0.0,0.0],"Swapped (MB)":[0.0,0.0]}}}</JSON>
      </Entry>
      <Entry>
        <Identifier>box b</Identifier>
        <Value>10.1564</Value>
        <RawString>10.229312000001:10.083390799991</RawString>
        <JSON>{"test-run-times":"0.14:0.14","min-result":10.0713,"max-result":10.8312,"pts-py":{"format":1,"stop":"interrupted","rounds":[0,1],"peak_memory_mb":14.1,"conditions":{"Other processes' CPU (%)":[0.0,0.0],"Steal (%)":[0.0,0.0],"Quota throttling (%)":[0.0,0.0],"Swapped (MB)":[0.0,0.0]}}}</JSON>
      </Entry>
    </Data>
  </Result>
  <Result>
    <Identifier>local/score</Identifier>
    <Title>score</Title>
    <AppVersion></AppVersion>
    <Arguments></Arguments>
    <Description></Description>
    <Scale>Points</Scale>
    <Proportion>HIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>box a</Identifier>
        <Value>100</Value>
        <RawString>100.0</RawString>
        <JSON>{"test-run-times":"0.21","pts-py":{"format":1,"stop":"interrupted","rounds":[0],"peak_memory_mb":10.1,"conditions":{"Other processes' CPU (%)":[0.0],"Steal (%)":[0.0],"Quota throttling (%)":[0.0],"Swapped (MB)":[0.0]}}}</JSON>
      </Entry>
      <Entry>
        <Identifier>box b</Identifier>
        <Value>100</Value>
        <RawString>100.0</RawString>
        <JSON>{"test-run-times":"0.20","pts-py":{"format":1,"stop":"interrupted","rounds":[0],"peak_memory_mb":10.1,"conditions":{"Other processes' CPU (%)":[0.0],"Steal (%)":[0.0],"Quota throttling (%)":[0.0],"Swapped (MB)":[0.0]}}}</JSON>
      </Entry>
    </Data>
  </Result>
  <Result>
    <Identifier>py/pybench-1.0.0</Identifier>
    <Title>PyBench</Title>
    <AppVersion></AppVersion>
    <Arguments></Arguments>
    <Description>Total For Average Test Times</Description>
    <Scale>Milliseconds</Scale>
    <Proportion>LIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>box a</Identifier>
        <Value>68.0886</Value>
        <RawString>68.088583400004</RawString>
        <JSON>{"test-run-times":"0.68","pts-py":{"format":1,"stop":"interrupted","rounds":[0],"version":"3.11.7","settings":{"Interpreter":"CPython","Build":"GCC 12.2.0, shared library","Total":"sum of the 28 tests' mean times"},"details":{"Built-in calls (ms)":2.92252,"Function calls (ms)":2.20224,"Keyword calls (ms)":2.8832,"Method calls (ms)":2.75495,"Recursion (ms)":2.13106,"Generators (ms)":2.19027,"Integer arithmetic (ms)":2.83769,"Float arithmetic (ms)":2.76292,"Big integer arithmetic (ms)":2.44928,"Comparisons (ms)":2.4368,"Branches (ms)":2.12186,"Nested loops (ms)":2.2158,"Attribute lookups (ms)":3.1856,"Instance creation (ms)":2.08959,"Raised exceptions (ms)":2.41913,"Context managers (ms)":2.02689,"List operations (ms)":2.00889,"Slicing (ms)":2.3697,"Comprehensions (ms)":2.13182,"Sorting (ms)":2.20026,"Tuple unpacking (ms)":2.60164,"Integer keys (ms)":2.42618,"String keys (ms)":2.28031,"Set operations (ms)":1.41644,"String concatenation (ms)":2.40242,"String methods (ms)":2.81181,"String formatting (ms)":2.789,"Text encoding (ms)":3.0203},"peak_memory_mb":14.9,"conditions":{"Other processes' CPU (%)":[0.0],"Steal (%)":[0.0],"Quota throttling (%)":[0.0],"Swapped (MB)":[0.0]}}}</JSON>
      </Entry>
      <Entry>
        <Identifier>box b</Identifier>
        <Value>67.9804</Value>
        <RawString>67.980375800039</RawString>
        <JSON>{"test-run-times":"0.69","pts-py":{"format":1,"stop":"interrupted","rounds":[0],"version":"3.11.7","settings":{"Interpreter":"CPython","Build":"GCC 12.2.0, shared library","Total":"sum of the 28 tests' mean times"},"details":{"Built-in calls (ms)":2.77621,"Function calls (ms)":2.26458,"Keyword calls (ms)":2.85879,"Method calls (ms)":2.68349,"Recursion (ms)":2.18733,"Generators (ms)":2.31949,"Integer arithmetic (ms)":2.87579,"Float arithmetic (ms)":2.79779,"Big integer arithmetic (ms)":2.45212,"Comparisons (ms)":2.48601,"Branches (ms)":2.21206,"Nested loops (ms)":2.24451,"Attribute lookups (ms)":3.21691,"Instance creation (ms)":2.10952,"Raised exceptions (ms)":2.4111,"Context managers (ms)":2.05517,"List operations (ms)":2.05326,"Slicing (ms)":2.42833,"Comprehensions (ms)":2.12678,"Sorting (ms)":2.22419,"Tuple unpacking (ms)":2.63829,"Integer keys (ms)":1.79185,"String keys (ms)":2.24174,"Set operations (ms)":1.39966,"String concatenation (ms)":2.50494,"String methods (ms)":2.84125,"String formatting (ms)":2.7646,"Text encoding (ms)":3.0146},"peak_memory_mb":16.0,"conditions":{"Other processes' CPU (%)":[0.0],"Steal (%)":[0.0],"Quota throttling (%)":[0.0],"Swapped (MB)":[0.0]}}}</JSON>
      </Entry>
    </Data>
  </Result>
</PhoronixTestSuite>
