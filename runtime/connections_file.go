package runtime

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"tenon/graph"
	"tenon/nodes"
)

var connectionVariable = regexp.MustCompile(`\$\{([A-Za-z_][A-Za-z0-9_]*)\}`)

// fromEnvironment makes a connection of each provider's usual variable. It goes to the provider's own address only.
func (c *Connections) fromEnvironment(lookupEnv func(string) (string, bool)) connectionSet {
	made := connectionSet{}
	if lookupEnv == nil {
		return made
	}
	for name, variable := range map[string]string{"openai": "OPENAI_API_KEY", "anthropic": "ANTHROPIC_API_KEY"} {
		key, _ := lookupEnv(variable)
		conn, problem := trimConnection(nodes.Connection{Type: name, APIKey: key}), ""
		if faults := connectionFaults(conn); faults != nil {
			problem = variable + ": " + faults[0].Message
		}
		if conn.APIKey != "" {
			made[name] = c.describe(name, "environment", conn, conn, problem)
		}
	}
	return made
}

// readFile returns what is wrong with the file as written. What is wrong only
// with its variables stays with the connection, and fails only the runs that use it.
func (c *Connections) readFile(file []byte, lookupEnv func(string) (string, bool)) graph.Problems {
	if len(bytes.TrimSpace(file)) == 0 {
		return nil
	}
	tree, problems := graph.Parse(file)
	if _, unreadable := graph.Text(file); tree == nil && unreadable == nil && problems[0].Code == "syntax" {
		// The parser's own words may quote a secret.
		problems[0].Message = "this line is not valid YAML; check its indentation and brackets, and put secrets in quotes"
	}
	if tree == nil || tree.Value() == nil {
		return problems
	}
	if tree.Kind != graph.Object {
		return graph.Problems{{Code: "invalid_value", Line: tree.Line, Message: "the file must map each connection's name to its settings"}}
	}
	for _, name := range tree.Keys {
		for _, problem := range c.readConnection(name, tree.Get(name), lookupEnv) {
			problem.Node = name
			problem.Line = cmp.Or(problem.Line, cmp.Or(tree.Get(name).Get(problem.Field), tree.Get(name)).Line)
			problems = append(problems, problem)
		}
	}
	slices.SortStableFunc(problems, func(a, b graph.Problem) int { return a.Line - b.Line })
	return problems
}

func (c *Connections) readConnection(name string, tree *graph.Tree, lookupEnv func(string) (string, bool)) graph.Problems {
	written, problems := decodeConnection(tree)
	if !graph.ValidName(name) {
		problems = append(problems, graph.Problem{Code: "invalid_name", Message: connectionNameRule})
	}
	if problems != nil {
		return problems
	}

	conn, unusable := written, ""
	texts, variable := connectionTexts(&conn), map[string]bool{}
	for _, field := range slices.Sorted(maps.Keys(texts)) {
		text := texts[field]
		if strings.Contains(connectionVariable.ReplaceAllString(*text, ""), "${") {
			problems = append(problems, graph.Problem{Code: "invalid_value", Field: field, Message: field + " has a ${ that does not start a ${NAME}"})
		}
		variable[field] = strings.Contains(*text, "${")
		*text = connectionVariable.ReplaceAllStringFunc(*text, func(reference string) string {
			key := reference[2 : len(reference)-1]
			value, _ := lookupEnv(key)
			if strings.TrimSpace(value) == "" {
				unusable = cmp.Or(unusable, fmt.Sprintf("%s needs the environment variable %s, which is unset or empty", field, key))
			}
			return value
		})
	}
	conn = trimConnection(conn)

	for _, fault := range connectionFaults(conn) {
		if variable[fault.Field] {
			unusable = cmp.Or(unusable, fault.Message)
		} else {
			problems = append(problems, fault)
		}
	}
	c.file[name] = c.describe(name, "file", written, conn, unusable)
	return problems
}

var plainKey = regexp.MustCompile(`^[A-Za-z_.-]+$`)

// decodeConnection rewords the problems in which Decode could quote a secret.
func decodeConnection(tree *graph.Tree) (conn nodes.Connection, problems graph.Problems) {
	if tree.Kind != graph.Object {
		return conn, graph.Problems{{Code: "invalid_value", Message: "a connection is an object, with a type and a base_url"}}
	}
	problems = graph.Decode(tree, &conn)
	for i, problem := range problems {
		if problem.Code == "invalid_value" && connectionTexts(&conn)[problem.Field] != nil {
			problems[i].Message = problem.Field + " must be text; put it in quotes"
		}
		if problem.Code == "unknown_key" && (problem.Nearest == "" || !plainKey.MatchString(problem.Field)) {
			problems[i].Message, problems[i].Field = "unknown key; a colon needs a space after it, and a secret with a comma needs quotes", ""
		}
	}
	return conn, problems
}
