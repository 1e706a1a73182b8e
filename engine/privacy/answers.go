package privacy

// Shown takes the results of Screen or ScreenLines, and returns the text or else a mark that says why it is withheld.
func Shown(clean, blockedBy string) string {
	if blockedBy != "" {
		return "[withheld: this holds a secret (" + blockedBy + ")]"
	}
	return clean
}

// EachString passes every string in decoded JSON through a filter, in place.
func EachString(value any, filter func(string) string) any {
	switch value := value.(type) {
	case string:
		return filter(value)
	case []any:
		for i := range value {
			value[i] = EachString(value[i], filter)
		}
	case map[string]any:
		for key := range value {
			value[key] = EachString(value[key], filter)
		}
	}
	return value
}
