graph: form.yaml
cases:
  - name: the form starts from its values
    input: &asked {who: "{{ input.amount }}", amount: 9007199254740993}
    expect:
      pending: [{form: true, reason: "Refund {{ input.amount }}?", args: {amount: 9007199254740993, way: card}}]
      nodes: {nudge: succeeded}

  - name: an approval keeps what it does not change
    input: *asked
    decisions: {ask: [{approve: {note: Sorry., way: null}}]}
    expect:
      output: {amount: 9007199254740993, way: null, note: Sorry.}

  - name: a rejection leaves by its own port
    input: *asked
    decisions: {ask: [{reject: Too much.}]}
    expect:
      output: "rejected: Too much."
      nodes: {yes: skipped}

  - name: so does a timeout, after a wait that ends sooner
    input: *asked
    decisions: {ask: [timeout]}
    expect:
      output: "timeout: "
      that:
        - find(events, .type == "wait.finished").at == "2025-01-07T09:00:00Z"
        - find(events, .type == "approval.decided").at == "2025-01-08T09:00:00Z"
