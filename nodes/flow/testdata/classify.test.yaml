graph: classify.yaml
cases:
  - name: the class's port is taken, and the others are skipped
    facts: {m/x: {price: {input: 1, output: 1}}}
    models: {sort: [{text: {class: urgent}, tools: [], request_contains: [The roof leaks., Cannot wait a day.], usage: {input_tokens: 1000}}]}
    expect: {output: "now: urgent", nodes: {later: skipped}, that: [run.nodes.sort.usage.usd == 0.001]}

  - name: a name alone will do, in any case, and so will fenced JSON
    runs:
      - {models: {sort: [{text: " Urgent.\n"}]}, expect: {output: "now: urgent"}}
      - {models: {sort: [{text: "```json\n{\"class\": \"other\"}\n```"}]}, expect: {output: later}}

  - name: a name inside prose is no choice, so it is asked for again
    models: {sort: [{text: It is not urgent.}, {text: other, request_contains: "one of: urgent, other"}]}
    expect: {output: later}

  - name: two replies with no class fail the node, and no branch runs
    models: {sort: [{text: {class: roofing}}, {text: urgent, finish: truncated}]}
    expect: {error: {code: unclassified, node: sort}, output: null}

  - name: the fallback takes over, and stays for the second ask
    models: {sort: [&down {error: {status: 503}, model: m/x}, *down, {text: Hmm., model: spare/y}, {text: other, model: spare/y}]}
    expect: {output: later, events: [model.retried, model.failed, model.fallback, model.responded]}

  - name: a provider's error is no class
    models: {sort: [{error: {status: 401}}]}
    expect: {error: {code: provider_error}}

  - name: both asks share the timeout
    models: {sort: [{text: Hmm., takes: 70s}, {text: other, takes: 70s}]}
    expect: {error: {code: timeout}}
