package web

import "tenon/graph"

// A value of more than wholeSize bytes is shown with the first few of each list's items and each text's characters.
const wholeSize, glimpseItems, glimpseCharacters = 128 << 10, 20, 2000

// glimpse keeps large data out of answers that are asked for as a builder types.
func glimpse(value any) (shown any, cut bool) {
	size := len(graph.JSON(value))
	if size <= wholeSize {
		return value, false
	}
	shown = startOf(value)
	return shown, len(graph.JSON(shown)) != size
}

func startOf(value any) any {
	switch value := value.(type) {
	case string:
		count := 0
		for at := range value {
			if count++; count > glimpseCharacters {
				return value[:at]
			}
		}
	case []any:
		items := make([]any, min(len(value), glimpseItems))
		for i := range items {
			items[i] = startOf(value[i])
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[key] = startOf(field)
		}
		return fields
	}
	return value
}
