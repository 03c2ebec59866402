version: 1
name: memory
description: A judged agent for each scope of memory, and one with none.
nodes:
  in: {type: input}
  route:
    type: switch
    settings:
      cases:
        - {port: conversation, when: "input?.scope == 'conversation'"}
        - {port: graph, when: "input?.scope == 'graph'"}
        - {port: none, when: "input?.scope == 'none'"}
        - {port: user, when: "true"}
  plain:
    type: agent
    settings: &writer
      model: m/x
      prompt: "{{ input.q ?? 'Describe the lamp.' }}"
      history: 0
      max_retries: 0
      judge: {criteria: [{name: metric, description: Uses metric units.}]}
  writer: {type: agent, settings: {<<: *writer, memory: {scope: user, notes: true}}}
  talker: {type: agent, settings: {<<: *writer, memory: {scope: conversation, notes: true}}}
  crier: {type: agent, settings: {<<: *writer, memory: {scope: graph, notes: true, lessons: 1}}}
edges:
  - {from: in, to: route}
  - {from: route.none, to: plain}
  - {from: route.user, to: writer}
  - {from: route.conversation, to: talker}
  - {from: route.graph, to: crier}
