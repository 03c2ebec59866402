graph: discovery.yaml
cases:
  - name: a search promotes its hits, and stays on offer after a rewrite
    models:
      guide:
        - {calls: [{tool: tool_search, args: {query: 날씨는}}], tools: [tool_search, finish], request_contains: trains, request_lacks: next departures}
        - {calls: [{tool: 날씨}], tools: [tool_search, finish, 날씨]}
        - text: Yes.
        - {text: Take a coat., tools: [tool_search, finish, 날씨]}
    replies: {날씨: [{body: rain}]}
    expect:
      events: [{type: tool.searched, data: {promoted: [날씨]}}, tool.finished, agent.rewriting]
      that: ['nodes.guide.counts == {iterations: 4, rewrites: 1, provider_retries: 0, tool_calls: 1}']

  - name: a tool that was not promoted still runs
    models: {guide: [{calls: [{tool: trains}]}, {text: At noon.}]}
    replies: {trains: [{}]}
    expect: {nodes: {trains: succeeded}}

  - name: a terminal call's text defaults to its arguments
    models: {guide: [{calls: [{tool: finish, args: {coat: true}}]}]}
    replies: {finish: [{}]}
    expect: {that: ['nodes.guide.text == ''{"coat":true}''']}
