package graph

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxDataDepth = 500

var errTooDeep = fmt.Errorf("values are nested more than %d deep", maxDataDepth)

// ParseJSON reads data as expressions see it: nil, bool, int, float64, string,
// []any and map[string]any. An integer past 64 bits stays a json.Number, which
// keeps its digits and refuses arithmetic.
func ParseJSON(data []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); errors.Is(err, io.EOF) {
		return nil, errors.New("there is no JSON value")
	} else if fault, ok := errors.AsType[*json.SyntaxError](err); ok && bytes.ContainsRune(bytes.TrimSpace(data), '\n') {
		return nil, fmt.Errorf("%w, on line %d", err, 1+bytes.Count(data[:max(fault.Offset-1, 0)], []byte("\n")))
	} else if err != nil {
		return nil, err
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return nil, errors.New("more text follows the JSON value")
	}
	return plain(v)
}

// JSON encodes data, or a struct of it, with objects' keys sorted. It panics on a
// type that JSON cannot hold, which is a fault in the caller.
func JSON(v any) json.RawMessage {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(fmt.Sprintf("graph: encoding %T: %v", v, err))
	}
	return bytes.TrimSuffix(b.Bytes(), []byte("\n"))
}

// AsText gives text as it is, and any other data as JSON.
func AsText(v any) string {
	if text, ok := v.(string); ok {
		return text
	}
	return string(JSON(v))
}

func number(text string) (any, error) {
	if whole, fraction, ok := strings.Cut(text, "."); ok && strings.Trim(whole, "-") != "" && strings.Trim(fraction, "0") == "" {
		text = whole // A spreadsheet writes an id as 9007199254740993.0.
	}
	if n, err := strconv.Atoi(text); err == nil {
		return n, nil
	}
	if !strings.ContainsAny(text, ".eE") {
		return json.Number(text), nil
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, fmt.Errorf("the number %.40s is too large", text)
	}
	return plain(f)
}

// plain turns what an expression or a decoder made into the types of ParseJSON.
func plain(v any) (any, error) { return plainWithin(v, maxDataDepth) }

func plainWithin(v any, depth int) (any, error) {
	switch v := v.(type) {
	case nil, bool, int, string:
		return v, nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("the result is %v, which is not a number", v)
		}
		if v == math.Trunc(v) && math.Abs(v) <= 1<<53 {
			return int(v), nil
		}
		return v, nil
	case json.Number:
		return number(string(v))
	case raw:
		return plainWithin(v.value, depth)
	case time.Time:
		return v.Format(time.RFC3339Nano), nil
	case fmt.Stringer:
		return v.String(), nil
	}
	return plainComposite(reflect.ValueOf(v), depth)
}

func plainComposite(v reflect.Value, depth int) (_ any, err error) {
	switch {
	case depth == 0:
		return nil, errTooDeep
	case v.CanInt():
		return int(v.Int()), nil
	case v.CanUint():
		return number(strconv.FormatUint(v.Uint(), 10))
	case v.Kind() == reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			if items[i], err = plainWithin(v.Index(i).Interface(), depth-1); err != nil {
				return nil, err
			}
		}
		return items, nil
	case v.Kind() == reflect.Map:
		fields := make(map[string]any, v.Len())
		for key, field := range v.Seq2() {
			name := AsText(key.Interface())
			if _, taken := fields[name]; taken { // Which of them stayed would differ between replays.
				return nil, fmt.Errorf("an object has two keys that are both written %.80q", name)
			}
			if fields[name], err = plainWithin(field.Interface(), depth-1); err != nil {
				return nil, err
			}
		}
		return fields, nil
	}
	return nil, fmt.Errorf("the result is a %s, which is not data", v.Kind())
}

// describe names the kind of a value for a message.
func describe(v any) string {
	switch v.(type) {
	case nil:
		return "nil"
	case bool:
		return "true or false"
	case string:
		return "text"
	case int, float64, json.Number:
		return "a number"
	case []any:
		return "a list"
	case map[string]any:
		return "an object"
	}
	return fmt.Sprintf("a %T", v)
}

// MapText returns data with change applied to each text and key, and to the digits of each integer.
func MapText(v any, change func(string) string) any {
	switch v := v.(type) {
	case string:
		return change(v)
	case int, json.Number:
		if digits := fmt.Sprint(v); change(digits) != digits {
			return change(digits)
		}
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = MapText(item, change)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			changed := change(key)
			name := changed
			if _, taken := fields[name]; taken { // Keys that become alike must not lose their values.
				name = fmt.Sprint(changed, " ", len(fields)+1)
			}
			fields[name] = MapText(v[key], change)
		}
		return fields
	}
	return v
}
