graph: state.yaml
cases:
  - name: a graph's keys are shared, and a user's are not
    runs:
      - {user: u1, input: {seat: 4A}, expect: {output: {visits: 1, got: true, holder: u1, freed: null}}}
      - {user: u2, input: {seat: 4A}, expect: {output: {visits: 1, got: false, holder: u1, freed: null}}}
      - {user: u1, input: {seat: 5C, leaves: 4A}, expect: {output: {visits: 2, got: true, holder: u1, freed: u1}}}
      - user: u2
        input: {seat: 4A}
        expect:
          output: {visits: 2, got: true, holder: u2, freed: null}
          memory:
            - {kind: state, user: u1, key: visits, value: 2}
            - {kind: state, user: u2, key: visits, value: 2}
            - {kind: state, scope: graph, key: seat/5C, value: u1}
            - {kind: state, scope: graph, key: seat/4A, value: u2}

  - name: a case can begin with values
    memory:
      - {kind: state, key: seat/4A, value: u9}
      - {kind: state, scope: user, user: u1, key: visits, value: 9007199254740992}
    user: u1
    input: {seat: 4A}
    expect:
      output: {visits: 9007199254740993, got: false, holder: u9, freed: null}

  - name: a run with no user has no user's state
    input: {seat: 4A}
    expect:
      error: {code: no_scope, node: before}
      memory: []
