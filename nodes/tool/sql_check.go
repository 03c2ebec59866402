package tool

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tenon/graph"
)

// In the sketch of a query, these stand for a bound value and for raw text.
const (
	sqlValueMark = "\x00"
	sqlRawMark   = "\x01"
)

const maxRawSQL = 100_000

var (
	sqlReads = []string{"select", "with", "values", "table", "explain", "show"}
	// sqlNeverRun would end the transaction around them, or speak another protocol.
	sqlNeverRun = []string{"begin", "start", "commit", "end", "rollback", "abort", "savepoint", "release", "prepare", "copy"}
	// sqlEscapes names the functions that change a setting, run text as SQL, or do what no rollback undoes.
	// Before Postgres 16, set_config can make a read-only transaction writable.
	sqlEscapes = regexp.MustCompile(`^(set_config|nextval|setval|query_to_xml\w*|ts_stat|ts_rewrite|dblink\w*|crosstab\d?|connectby|xpath_table|` +
		`pg_(try_)?advisory_\w+|pg_(terminate|cancel)_backend|pg_logical_emit_message|lo_export)$`)
	// sqlJoined finds a value that would run into the name or number beside it.
	sqlJoined = regexp.MustCompile(`[0-9$` + sqlLetter + `]\x00|\x00[\x00\d$` + sqlLetter + `]`)
)

func hasRawSQL(query graph.Template) bool {
	return slices.ContainsFunc(query.Segments(), func(s graph.Segment) bool {
		named, _ := s.Expr.RawUse()
		return named
	})
}

// checkSQLTemplate says what is wrong with a query as its author wrote it.
func checkSQLTemplate(query graph.Template, write bool) error {
	var sketch strings.Builder
	var expressions []graph.Expr
	for _, s := range query.Segments() {
		switch named, whole := s.Expr.RawUse(); {
		case strings.ContainsAny(s.Text, sqlValueMark+sqlRawMark):
			return errors.New("it holds a control character")
		case !s.Expr.IsSet():
			sketch.WriteString(s.Text)
			continue
		case named && write:
			return fmt.Errorf("{{ %s }} puts text into the SQL, which a write never allows; bind values with plain {{ }}, or remove effect: write", s.Expr)
		case named && !whole:
			return fmt.Errorf("in {{ %s }}, raw() must be around the whole expression", s.Expr)
		case named:
			sketch.WriteString(sqlRawMark)
		default:
			sketch.WriteString(sqlValueMark)
		}
		expressions = append(expressions, s.Expr)
	}
	tokens := sqlTokens(sketch.String())
	if err := checkSQLPlaces(tokens, expressions); err != nil {
		return err
	}
	if sqlJoined.MatchString(sketch.String()) {
		return errors.New("a {{ }} is a whole value, and cannot be part of a name or a number; put a space or an operator beside it")
	}
	switch verb, err := sqlVerb(tokens); {
	case err != nil || verb == sqlRawMark:
		return err
	case verb == sqlValueMark:
		return fmt.Errorf("{{ %s }} is sent as a value, never as SQL; for a query that a model writes, use {{ raw(%[1]s) }}", expressions[0])
	case slices.Contains(sqlNeverRun, verb):
		return fmt.Errorf("%s cannot be run: the node makes its own transaction, and gives rows", strings.ToUpper(verb))
	case !write && !slices.Contains(sqlReads, verb):
		return fmt.Errorf("%.40s is not a read, which starts with %s; for a change, set effect: write", strings.ToUpper(verb), sqlReadNames())
	}
	return nil
}

// checkSQLPlaces refuses an expression where Postgres would not see a parameter.
func checkSQLPlaces(tokens []sqlToken, expressions []graph.Expr) error {
	for _, token := range tokens {
		switch {
		case token.kind == sqlPlaceholder:
			return fmt.Errorf("write the value in place of %s, as {{ input.id }}", token.text)
		case !strings.ContainsAny(token.text, sqlValueMark+sqlRawMark):
		case token.kind == sqlString:
			return fmt.Errorf("{{ %s }} is inside quotes, where it cannot be bound; leave the quotes out, as name = {{ %[1]s }}, or join it on, as '%%' || {{ %[1]s }} || '%%'", expressions[0])
		case token.kind == sqlQuotedName:
			return fmt.Errorf("{{ %s }} is inside double quotes, which make a name; for a value, leave the quotes out", expressions[0])
		case token.kind == sqlComment:
			return fmt.Errorf("{{ %s }} is inside a comment, where it cannot be bound; move it out, or remove its braces", expressions[0])
		default:
			expressions = expressions[1:]
		}
	}
	return nil
}

// checkRawSQL holds a query that data wrote to one plain read. The transaction around it is the second guard.
func checkRawSQL(query string) error {
	switch {
	case len(query) > maxRawSQL:
		return fmt.Errorf("it is longer than %d bytes", maxRawSQL)
	case strings.Contains(query, "\x00"):
		return errors.New("it holds a NUL character")
	}
	tokens := sqlTokens(query)
	verb, err := sqlVerb(tokens)
	if err != nil {
		return err
	}
	if !slices.Contains(sqlReads, verb) {
		return fmt.Errorf("it can only read, so it must start with %s, not %.40s", sqlReadNames(), strings.ToUpper(verb))
	}
	for _, token := range tokens {
		switch name := strings.ToLower(strings.Trim(token.text, `"`)); {
		case token.kind == sqlQuotedName && token.text[0] != '"':
			return errors.New(`write names plainly, not as U&"…"`)
		case (token.kind == sqlWord || token.kind == sqlQuotedName) && sqlEscapes.MatchString(name):
			return fmt.Errorf("it can only read, so it cannot use %s", name)
		}
	}
	return nil
}

// sqlVerb returns the first word of the one statement, in lower case.
func sqlVerb(tokens []sqlToken) (verb string, err error) {
	ended := false
	for _, token := range tokens {
		switch {
		case token.kind == sqlSpace || token.kind == sqlComment:
		case token.text == ";":
			ended = verb != ""
		case ended:
			return "", errors.New("it must be one statement, and more follows the semicolon; WITH can join several into one")
		case verb == "" && token.text != "(":
			verb = strings.ToLower(token.text)
		}
	}
	if verb == "" {
		return "", errors.New("it holds no statement")
	}
	return verb, nil
}

func sqlReadNames() string {
	last := len(sqlReads) - 1
	return strings.ToUpper(strings.Join(sqlReads[:last], ", ")) + " or " + strings.ToUpper(sqlReads[last])
}
