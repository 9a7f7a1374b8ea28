# One visit to the hosts of a job. Users' text reaches a shell only hashed, encoded or quoted.
- hosts: all
  gather_facts: false
  # A slow host must not hold up the others.
  strategy: free
  vars:
    pts_host: "{{ (inventory_hostname | hash('sha1'))[:16] }}"
    pts_base: "{{ (pts_py_folder | default('.pts-py-fleet')) | regex_replace('^~/', '') | quote }}"
    pts_variables: "hosts/{{ pts_host }}/{{ pts_job }}.env"
    pts_pythons: >-
      {{ (ansible_python_interpreter | default('auto') is match('auto'))
      | ternary('python3 python3.14 python3.13 python3.12 python3.11', ansible_python_interpreter | default('')) }}
  tasks:
    # A Python up to 3.14 is preferred, as the pinned packages have no wheels for a later one.
    - name: find Python
      tags: send
      when: pts_host in pts_hosts
      timeout: 120
      register: pts_found
      args: {executable: /bin/sh}
      ansible.builtin.raw: >-
        umask 077; cd && mkdir -p {{ pts_base }}/parcels {{ pts_base }}/hosts/{{ pts_host }}
        && cd {{ pts_base }} || exit;
        for newest in 14 99; do for name in {{ pts_pythons }}; do
        found=$("$name" -c "import sys; assert (3, 11) <= sys.version_info[:2] <= (3, $newest); print(sys.executable)" 2>/dev/null)
        && break 2; done; done;
        [ -n "$found" ] || { echo 'The host has no Python 3.11 or newer.' >&2; exit 1; };
        printf '%s' "$found" > hosts/{{ pts_host }}/python;
        {{ ':' if pts_py_environment | default({}) else 'rm -f ' ~ pts_variables }};
        ls parcels; echo "$found"; pwd

    - name: send parcels
      tags: send
      when: pts_host in pts_hosts
      loop: "{{ pts_parcels | difference(pts_found.stdout_lines | default([])) }}"
      vars:
        ansible_python_interpreter: "{{ pts_found.stdout_lines[-2] }}"
      ansible.builtin.copy:
        src: "{{ pts_outbox }}/{{ item }}"
        dest: "{{ pts_found.stdout_lines[-1] }}/parcels/{{ item }}"
        mode: "0600"

    # In a private file, as other users can read a command line and a value may be a secret.
    - name: send variables
      tags: send
      when: pts_host in pts_hosts and pts_py_environment | default({}) | length > 0
      vars:
        ansible_python_interpreter: "{{ pts_found.stdout_lines[-2] }}"
      ansible.builtin.copy:
        content: |
          {% for name, value in pts_py_environment.items() %}
          export {{ (name ~ '=' ~ value) | quote }}
          {% endfor %}
        dest: "{{ pts_found.stdout_lines[-1] }}/{{ pts_variables }}"
        mode: "0600"

    # The last argument is an encoded `{}`, which the agent of a run begun by 0.1.0 requires.
    # `raw` starts one small process, where a module would unpack and import Ansible.
    - name: report
      when: pts_host in pts_hosts
      timeout: "{{ pts_timeout }}"
      args: {executable: /bin/sh}
      ansible.builtin.raw: >-
        cd && cd {{ pts_base }} && [ -e parcels/{{ pts_parcels[0] }} -a -e hosts/{{ pts_host }}/python ]
        || { echo 'It has not been sent pts-py; `pts-py fleet collect` does that.' >&2; exit 1; };
        set -- "$(cat hosts/{{ pts_host }}/python)" -I "$PWD/parcels/{{ pts_parcels[0] }}";
        [ ! -e {{ pts_variables }} ] || . ./{{ pts_variables }};
        exec "$@" {{ pts_action }} {{ pts_host }} {{ pts_job }}
        {{ pts_request }} {{ pts_deadline - now().timestamp() }} e30=
