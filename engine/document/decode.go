package document

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2"
)

// DecodeTOML fills value from a document that passes CheckTOML. A fault in the text is given with its line.
func DecodeTOML(text string, value any) error {
	if err := CheckTOML(text); err != nil {
		return err
	}
	err := toml.Unmarshal([]byte(text), value)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}
