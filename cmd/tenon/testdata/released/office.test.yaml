graph: office.yaml
cases:
  - name: anything else is left alone
    input: {do: nothing}
    expect:
      status: succeeded
      nodes: {clerk: skipped, post: skipped}
