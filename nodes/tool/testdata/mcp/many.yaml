version: 1
name: many
nodes:
  start: {type: input}
  desk: {type: agent, settings: {model: local/small, prompt: Look.}}
  wiki: {type: mcp, settings: {connection: wiki, effect: read}}
  mail: {type: mcp, settings: {connection: mail, effect: read}}
  ours:
    type: mcp
    settings:
      connection: code
      tool: grep
      effect: read
      description: Searches our repository.
      parameters: {type: object, properties: {word: {type: string}}}
      args: {repo: ours, pattern: "{{ args.word }}"}
edges:
  - {from: start, to: desk}
  - {from: wiki, to: desk.tools}
  - {from: mail, to: desk.tools}
  - {from: ours, to: desk.tools}
