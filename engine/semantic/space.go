package semantic

import (
	"fmt"
	"path/filepath"
	"strings"

	"corbel/engine/embedding"
	"corbel/engine/phrase"
	"corbel/engine/privacy"
)

// recipe is raised when the same gist comes to give another vector.
const recipe = 1

// space is a loaded model and its vectors.
type space struct {
	choice Choice
	model  *embedding.Model
	cache  *cache
	// chance is the cosine of texts that have nothing in common. It is near 0 for some models, and 0.7 for others.
	chance     float32
	dimensions int
}

var unrelated = [...]string{"parse a date", "the goalkeeper was injured", "bake the bread for an hour", "close the socket", "a sonata for two violins"}

func openSpace(c Choice) (*space, error) {
	home, err := Home()
	if err != nil {
		return nil, err
	}
	s := &space{choice: c}
	if s.model, err = embedding.Load(c.Runtime, c.Folder); err != nil {
		return nil, err
	}
	var samples [len(unrelated)][]float32
	for i, text := range unrelated {
		if samples[i], err = s.model.Embed(text); err != nil {
			s.model.Close()
			return nil, err
		}
		for _, other := range samples[:i] {
			s.chance += embedding.Dot(samples[i], other) / float32(len(samples)*(len(samples)-1)/2)
		}
	}
	if tells := s.chance < 0.99; !tells { // also where it is not a number
		s.model.Close()
		return nil, fmt.Errorf("the model in %s does not tell texts apart", c.Folder)
	}
	s.dimensions = len(samples[0])
	s.cache = openCache(filepath.Join(home, vectorsDir, fmt.Sprintf("%s-%d", s.model.ID, recipe)), s.dimensions)
	return s, nil
}

// embed gives a gist that holds a live credential the zero vector, which is near to nothing.
func (s *space) embed(gate *privacy.Gate, g gist) (vector, error) {
	text, blockedBy := gate.Screen(g.text)
	if blockedBy != "" {
		return newVector(g.key, make([]float32, s.dimensions)), nil
	}
	values, err := s.model.Embed(spell(text))
	return newVector(g.key, values), err
}

// embedQuery gives the first line of a long text as much weight as the whole, as that of a report is its title.
func (s *space) embedQuery(text string) ([]float32, error) {
	text = phrase.Cut(strings.TrimSpace(text), 16*embedding.MaxTokens)
	query, err := s.model.Embed(spell(text))
	if title, _, hasBody := strings.Cut(text, "\n"); hasBody && err == nil {
		var stressed []float32
		stressed, err = s.model.Embed(spell(title))
		for i, x := range stressed {
			query[i] += x
		}
	}
	return embedding.Unit(query), err
}

// closeness is 1 for the same meaning, and about 0 for none in common.
func (s *space) closeness(v vector, query []float32) float64 {
	return float64((v.dot(query) - s.chance) / (1 - s.chance))
}
