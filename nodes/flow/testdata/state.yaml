version: 1
name: state
nodes:
  in: {type: input}
  before: {type: state, settings: {op: get, scope: user, key: visits}}
  count: {type: state, settings: {op: set, scope: user, key: visits, value: "{{ (nodes.before.value ?? 0) + 1 }}"}}
  claim: {type: state, settings: {op: add_if_new, key: "seat/{{ input.seat }}", value: "{{ run.user }}"}}
  free: {type: state, settings: {op: delete, key: "seat/{{ input.leaves ?? 'none' }}"}}
  out:
    type: output.response
    settings:
      value: {visits: "{{ nodes.count.value }}", got: "{{ nodes.claim.new }}", holder: "{{ nodes.claim.value }}", freed: "{{ nodes.free.value }}"}
edges:
  - {from: in, to: before}
  - {from: before, to: count}
  - {from: count, to: claim}
  - {from: claim, to: free}
  - {from: free, to: out}
