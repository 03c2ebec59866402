graph: schema.yaml
cases:
  - name: an answer that fails the schema is rewritten, and a rule costs no call
    models:
      sorter:
        - {text: '{"bin": "three"}', request_contains: '"required":["bin"]'}
        - {text: "```json\n{\"bin\": 3}\n```", request_contains: "bin: got string, want integer"}
    expect:
      output: 3
      events: [{type: agent.rewriting, data: {cause: output_schema}}, {type: judge.scored, data: {score: 1}}]

  - name: an error branch gets the last candidate
    models: {sorter: [{text: {bin: 11}}, {text: Bin three., request_contains: "exists: There are only ten bins."}]}
    expect:
      status: succeeded
      output: {why: retries_exhausted, last: Bin three.}
      nodes: {sorter: failed, sorted: skipped}

  - name: a rule that gives no score is an error
    models: {sorter: [{text: {bin: 99}}]}
    expect: {that: [output.why == "judge_error"]}
