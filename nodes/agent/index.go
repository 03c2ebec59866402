package agent

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"tenon/graph"
	"tenon/nodes"
)

// BM25's usual constants.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// index ranks tools against a query with BM25, over their names, descriptions and parameters.
type index struct {
	names []string
	// postings maps a term to its count in each tool that has it.
	postings   map[string]map[int]float64
	lengths    []float64
	meanLength float64
}

// newIndex is given the names that the model knows the tools by, which it may search for.
func newIndex(tools []nodes.Tool, wire map[string]string) *index {
	x := &index{postings: map[string]map[int]float64{}}
	for i, tool := range tools {
		schema, _ := graph.ParseJSON(parameters(tool))
		words := terms(tool.Name + " " + cmp.Or(wire[tool.Name], tool.Name) + " " + tool.Description + " " + prose(schema))
		for _, term := range words {
			if x.postings[term] == nil {
				x.postings[term] = map[int]float64{}
			}
			x.postings[term][i]++
		}
		x.names, x.lengths = append(x.names, tool.Name), append(x.lengths, float64(len(words)))
		x.meanLength += float64(len(words)) / float64(len(tools))
	}
	return x
}

// search returns the names of the best matches, best first.
func (x *index) search(query string, limit int) []string {
	scores := map[int]float64{}
	for _, term := range terms(query) {
		holders := float64(len(x.postings[term]))
		rarity := math.Log(1 + (float64(len(x.names))-holders+0.5)/(holders+0.5))
		for i, count := range x.postings[term] {
			scores[i] += rarity * count * (saturation + 1) / (count + saturation*(1-lengthWeight+lengthWeight*x.lengths[i]/x.meanLength))
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })
	hits := []string{}
	for _, i := range ranked[:min(limit, len(ranked))] {
		hits = append(hits, x.names[i])
	}
	return hits
}

// prose gathers a schema's own words, and leaves out its keywords.
func prose(schema any) string {
	object, _ := schema.(map[string]any)
	if object == nil {
		return ""
	}
	description, _ := object["description"].(string)
	words := []string{description, prose(object["items"])}
	choices, _ := object["enum"].([]any)
	for _, choice := range choices {
		words = append(words, graph.AsText(choice))
	}
	properties, _ := object["properties"].(map[string]any)
	for name, property := range properties {
		words = append(words, name, prose(property))
	}
	return strings.Join(words, " ")
}

const unspaced = `\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}\p{Thai}ー`

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word      = regexp.MustCompile(`([` + unspaced + `]+)|[^\pP\pS\pZ\pC` + unspaced + `]+`)
	ending    = regexp.MustCompile(`^(.{3,}?)(?:ing|ed|[seiy])+$`)
)

// terms splits text into words, less their commonest English endings. Scripts that
// join words, or words and particles, give each character and each pair instead.
func terms(text string) (terms []string) {
	text = strings.ToLower(camelHump.ReplaceAllString(norm.NFKC.String(text), "$1 $2"))
	for _, match := range word.FindAllStringSubmatch(text, -1) {
		if match[1] == "" {
			terms = append(terms, stem(match[0]))
			continue
		}
		characters := []rune(match[1])
		for i, character := range characters {
			if terms = append(terms, string(character)); i > 0 {
				terms = append(terms, string(characters[i-1:i+1]))
			}
		}
	}
	return terms
}

// stem strips every ending, so that bookings meets booking, and a doubled letter, so that tagging meets tag.
func stem(word string) string {
	word = ending.ReplaceAllString(word, "$1")
	if last := len(word) - 1; last >= 3 && word[last] == word[last-1] && 'a' <= word[last] && word[last] <= 'z' {
		return word[:last]
	}
	return word
}
