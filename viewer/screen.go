package viewer

import (
	"encoding/json"

	"corbel/engine/privacy"
)

// verbatim is an answer that skips the privacy gate for a paired browser. Any other gets it screened.
type verbatim struct{ value any }

// screenAll passes every string of an answer through the gate, since an agent can follow a link too.
// What is cut or parsed must also be screened before that, while a secret is still whole.
func (c *call) screenAll(result any) (any, error) {
	if plain, is := result.(verbatim); is {
		if c.paired {
			return plain.value, nil
		}
		result = plain.value
	}
	data, err := json.Marshal(result)
	if err != nil {
		return nil, err
	}
	var value any
	err = json.Unmarshal(data, &value)
	return privacy.EachString(value, c.screen), err
}

func (c *call) screen(text string) string { return privacy.Shown(c.Gate.Screen(text)) }

// screenShelved is screen for the words of a todo or a memory. A paired browser gets them as they
// are, since a hidden one may hold a secret, and since an edit of a redacted text would store that.
func (c *call) screenShelved(text string) string {
	if c.paired {
		return text
	}
	return c.screen(text)
}
