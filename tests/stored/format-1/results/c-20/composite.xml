<?xml version="1.0" encoding="UTF-8"?>
<PhoronixTestSuite>
  <Generated>
    <Title>ort 1.22</Title>
    <LastModified>2027-01-04 12:33:51</LastModified>
    <TestClient>pts-py v0.1.0</TestClient>
    <Description></Description>
    <Notes></Notes>
  </Generated>
  <System>
    <Identifier>desk</Identifier>
    <Hardware>Processor: AMD EPYC (2 Cores), Chipset: Intel Device 0d57, Memory: 24GB, Disk: 275GB</Hardware>
    <Software>OS: Debian 12, Kernel: 6.18.44-fc-v5939 (x86_64), Compiler: GCC 12.2.0 + CUDA 13.0, File-System: ext4, System Layer: Docker + VM</Software>
    <User></User>
    <TimeStamp>2027-01-04 12:33:49</TimeStamp>
    <TestClientVersion>0.1.0</TestClientVersion>
    <Notes></Notes>
    <JSON>{"cpu-family":"Zen 3","cpu-extensions":"SSE 4.2 + AVX + AVX2","cpu-microcode":"0x1000065","python":"Python 3.11.7","disk-scheduler":"MQ-DEADLINE","disk-mount-options":"discard,relatime,rw","kernel-parameters":"mitigations=auto,no_guest_host,no_guest_guest","kernel-extra-details":"Transparent Huge Pages: madvise","security":"gather_data_sampling: Not affected + ghostwrite: Not affected + indirect_target_selection: Not affected + itlb_multihit: Not affected + l1tf: Not affected + mds: Not affected + meltdown: Not affected + mmio_stale_data: Not affected + old_microcode: Not affected + reg_file_data_sampling: Not affected + retbleed: Not affected + spec_rstack_overflow: Mitigation of Safe RET + spec_store_bypass: Mitigation of Speculative Store Bypass disabled via prctl + spectre_v1: Mitigation of usercopy/swapgs barriers and __user pointer sanitization + spectre_v2: Mitigation of Retpolines; IBPB: conditional; IBRS_FW; STIBP: disabled; RSB filling; PBRSB-eIBRS: Not affected; BHI: Not affected + srbds: Not affected + tsa: Mitigation of Clear CPU buffers: user/kernel boundary + tsx_async_abort: Not affected + vmscape: Not affected","pts-py":"{\"format\":1,\"id\":\"43bae42280764087-0\",\"virtual\":true,\"probe\":{\"version\":1,\"threads\":2,\"kernels\":{\"sync\":[0.087706,0.087706],\"gemm\":[15.92,15.92]},\"library\":\"numpy 2.4.6\"},\"seed\":1562610161,\"duration_s\":0.0,\"install_s\":{\"local/llama-3.1\":0.1}}"}</JSON>
  </System>
  <Result>
    <Identifier>local/llama-3.1</Identifier>
    <Title>llama-3.1</Title>
    <AppVersion></AppVersion>
    <Arguments>7</Arguments>
    <Description>Mode: 7</Description>
    <Scale>Points</Scale>
    <Proportion>HIB</Proportion>
    <DisplayFormat>BAR_GRAPH</DisplayFormat>
    <Data>
      <Entry>
        <Identifier>desk</Identifier>
        <Value>7</Value>
        <RawString>7.0:7.0</RawString>
        <JSON>{"test-run-times":"0.00:0.00","pts-py":{"format":1,"stop":"fixed","rounds":[0,1],"options":{"Mode":"7"},"peak_memory_mb":10.1,"conditions":{"Other processes' CPU (%)":[0.0,0.0],"Steal (%)":[0.0,0.0],"Quota throttling (%)":[0.0,0.0],"Swapped (MB)":[0.0,0.0]}}}</JSON>
      </Entry>
    </Data>
  </Result>
</PhoronixTestSuite>
