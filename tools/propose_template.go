package tools

import (
	"context"
	"fmt"
	"strings"

	"corbel/engine/template"
)

// draftTemplate takes a template's name and, optionally, the folder for its code.
func draftTemplate(_ context.Context, _ *call, names []string) (set drafted, err error) {
	if len(names) == 0 || len(names) > 2 {
		return set, fmt.Errorf("name one template (%s) and, if its code is not to lie at the root, a folder", strings.Join(template.Names(), ", "))
	}
	set.title, set.ops, err = template.Ops(names[0], strings.Join(names[1:], ""))
	return set, err
}
