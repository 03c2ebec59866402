package tool

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"

	"tenon/graph"
	"tenon/nodes"
)

// maxSQLResult bounds the rows of a result, as JSON.
const maxSQLResult = 5 << 20

type sqlResult struct {
	Rows      []json.RawMessage `json:"rows"`
	Columns   []string          `json:"columns"`
	Count     int               `json:"count"`
	Truncated bool              `json:"truncated"`
}

// sqlColumns names each column apart: a second id is id_2, unless another column is.
func sqlColumns(fields []pgconn.FieldDescription) []string {
	names, taken := make([]string, len(fields)), map[string]bool{}
	for _, field := range fields {
		taken[field.Name] = true
	}
	for i, field := range fields {
		name := field.Name
		if slices.Contains(names[:i], name) {
			for n := 2; taken[name]; n++ {
				name = fmt.Sprint(field.Name, "_", n)
			}
		}
		names[i], taken[name] = name, true
	}
	return names
}

// readAnswer completes an errand's answer. A script may give just the rows, or just the count.
func (a sqlAction) readAnswer(answer json.RawMessage) (sqlResult, error) {
	result := sqlResult{Rows: []json.RawMessage{}, Columns: []string{}}
	decoder := json.NewDecoder(bytes.NewReader(answer))
	decoder.DisallowUnknownFields()
	if json.Unmarshal(answer, &result.Rows) != nil && decoder.Decode(&result) != nil {
		return result, nodes.Errorf("unscripted", "the result of a query is a list of rows, or has rows, columns, count and truncated, not %.80s", answer)
	}
	if len(result.Columns) == 0 && len(result.Rows) > 0 {
		if first, _ := graph.Parse(result.Rows[0]); first != nil {
			result.Columns = append(result.Columns, first.Keys...)
		}
	}
	result.Count = cmp.Or(result.Count, len(result.Rows))
	if len(result.Rows) > a.MaxRows {
		result.Rows, result.Truncated = result.Rows[:a.MaxRows], true
	}
	if !a.writes() {
		result.Count = len(result.Rows)
	}
	return result, nil
}

// overflow refuses a part of a result where it could pass for the whole, or where not one row fits.
func (a sqlAction) overflow(result sqlResult) error {
	switch {
	case !result.Truncated || a.partial && len(result.Rows) > 0:
		return nil
	case len(result.Rows) < a.MaxRows:
		return a.tooLarge()
	}
	return a.refuseResult("too_many_rows", fmt.Sprintf("more than %d rows", a.MaxRows), "narrow it, raise max_rows, or set truncate")
}

func (a sqlAction) tooLarge() error {
	return a.refuseResult("too_large", fmt.Sprintf("more than %d MiB", maxSQLResult>>20), "select fewer rows or smaller columns")
}

func (a sqlAction) refuseResult(code, size, fix string) error {
	if a.writes() {
		size += ", so it was rolled back"
	}
	return &nodes.Failure{Refused: true, Cause: nodes.Errorf(code, "%s gave %s: %s", a.what(), size, fix)}
}

var plainWordOrNumber = regexp.MustCompile(`^([A-Za-z][a-z]{0,14}|[0-9]{1,10})$`)

// rowMasker is nil for a password that rows may hold by chance. Masking that would garble them, and give it away too.
func rowMasker(from nodes.Connection) *nodes.Masker {
	if plainWordOrNumber.MatchString(from.Password) {
		return nil
	}
	return from.Masker()
}

// maskSQLValue leaves a value that holds no secret as it is, with all its digits and the order of its keys.
func maskSQLValue(value any, masker *nodes.Masker) any {
	text := graph.AsText(value)
	if masker.Mask(text) == text {
		return value
	}
	if data, err := graph.ParseJSON(graph.JSON(value)); err == nil {
		return graph.MapText(data, masker.Mask)
	}
	return masker.Mask(text)
}
