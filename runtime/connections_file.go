package runtime

import (
	"bytes"
	"cmp"
	"fmt"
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
		r, problem := tidy(nodes.Connection{Type: name, APIKey: key}), ""
		if r.check(); r.faults != nil {
			problem = variable + ": " + r.faults[0].Message
		}
		if r.APIKey != "" {
			made[name] = c.describe(name, "environment", r.Connection, r.Connection, problem)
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
		// The parser's own words may quote a secret. The hint after them never does.
		hint := "check its indentation and brackets"
		if at := strings.LastIndex(problems[0].Message, "; "); at >= 0 {
			hint = problems[0].Message[at+2:]
		}
		problems[0].Message = "this line is not valid YAML; " + hint + "; put secrets in quotes"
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

	unusable, variable := "", map[string]bool{}
	r := tidy(mapTexts(written, func(field, text string) string {
		if strings.Contains(connectionVariable.ReplaceAllString(text, ""), "${") {
			problems = append(problems, graph.Problem{Code: "invalid_value", Field: field, Message: field + " has a ${ that does not start a ${NAME}"})
		}
		variable[field] = variable[field] || strings.Contains(text, "${")
		return connectionVariable.ReplaceAllStringFunc(text, func(reference string) string {
			key := reference[2 : len(reference)-1]
			value, _ := lookupEnv(key)
			if strings.TrimSpace(value) == "" {
				unusable = cmp.Or(unusable, fmt.Sprintf("%s needs the environment variable %s, which is unset or empty", field, key))
				return reference // So that the other settings are not blamed for its absence.
			}
			return value
		})
	}))
	r.check()
	for _, fault := range r.faults {
		if variable[fault.Field] || variable["base_url"] && slices.Contains(givenByAddress, fault.Field) {
			unusable = cmp.Or(unusable, fault.Message)
		} else {
			problems = append(problems, fault)
		}
	}
	c.file[name] = c.describe(name, "file", written, r.Connection, unusable)
	return problems
}

// givenByAddress has the fields whose faults may come from what a base_url holds, or lacks.
var givenByAddress = []string{"username", "password", "api_key", "per_run"}

var plainKey = regexp.MustCompile(`^[A-Za-z_.-]+$`)

// decodeConnection rewords the problems in which Decode could quote a secret.
func decodeConnection(tree *graph.Tree) (conn nodes.Connection, problems graph.Problems) {
	if tree.Kind != graph.Object {
		return conn, graph.Problems{{Code: "invalid_value", Message: "a connection is an object, with a type and a base_url"}}
	}
	problems = graph.Decode(tree, &conn)
	for i, problem := range problems {
		switch field, _, _ := strings.Cut(strings.ReplaceAll(problem.Field, "[", "."), "."); {
		case problem.Code != "invalid_value":
		case field == "args":
			problems[i].Message = "args must be a list of texts; put each in quotes"
		case field == "env" || field == "oauth_params":
			problems[i].Message, problems[i].Field = field+" must map names to texts; a colon needs a space after it, and a number needs quotes", field
		case connectionTexts(&conn)[field] != nil:
			problems[i].Message = field + " must be text; put it in quotes"
		}
		if problem.Code == "unknown_key" && (problem.Nearest == "" || !plainKey.MatchString(problem.Field)) {
			problems[i].Message, problems[i].Field = "unknown key; a colon needs a space after it, and a secret with a comma needs quotes", ""
		}
	}
	return conn, problems
}
