package disk

import (
	"encoding/json"
	"os"
)

// IsFolder reports whether a name leads to a folder.
func IsFolder(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// ReadJSON decodes a file that a program has written. It sets no limit, so it is not for a file that a repository supplies.
func ReadJSON(name string, value any) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, value)
}
