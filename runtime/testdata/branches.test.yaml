graph: branches.yaml
cases:
  - name: after an approval only the chosen arm runs, and an id keeps every digit
    input: {n: 9007199254740993}
    user: u1
    decisions: {two: [approve]}
    replies: {two: [{body: {id: 9007199254740995}, request_contains: "9007199254740993"}]}
    expect:
      output: {large: 9007199254740995, small: null, user: u1}
      nodes: {quick: skipped}
      that: ['count(events, .type == "node.started" && .node in ["size", "join"]) == 2']

  - name: the short arm meets the skipped long one
    input: {n: 5, tags: [a&b, 2]}
    replies: {quick: [{status: 202, request_contains: "/small?tag=a%26b&tag=2", request_lacks: X-Note}]}
    expect:
      output: {large: null, small: 202, user: null}
      nodes: {one: skipped, two: skipped, three: skipped}

  - name: a run whose every arm is skipped has no output
    input: {n: 0}
    expect: {status: succeeded, output: null, nodes: {join: skipped}}

  - name: a missing field fails a condition, and is not a quiet false
    input: {m: 1}
    expect:
      error: {code: expression_failed, node: size}
      that: ['run.error.message contains "input.n is missing"']

  - name: a value cannot add a header
    input: {n: 5, note: "a\r\nX-Admin: 1"}
    expect: {error: {code: expression_failed, node: quick}, effects: []}
