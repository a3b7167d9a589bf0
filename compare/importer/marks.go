package importer

import "bytes"

// allQualified reports whether sample is comma-separated lines that end in LF,
// in which every field is the NULL word or stands between double quotes, and a
// backslash escapes only a quote or itself. The sample may stop anywhere.
func allQualified(sample []byte, null string) bool {
	for len(sample) > 0 {
		switch {
		case sample[0] == '"':
			var escapesFit bool
			if sample, escapesFit = afterQualified(sample[1:]); !escapesFit {
				return false
			}
		case bytes.HasPrefix(sample, []byte(null)):
			sample = sample[len(null):]
		default:
			return len(sample) < len(null)
		}
		if !endsField(sample) {
			return false
		}
		sample = sample[min(1, len(sample)):]
	}
	return true
}

func endsField(rest []byte) bool { return len(rest) == 0 || rest[0] == ',' || rest[0] == '\n' }

func afterQualified(text []byte) (rest []byte, escapesFit bool) {
	for {
		at := bytes.IndexAny(text, `"\`)
		switch {
		case at < 0 || at == len(text)-1:
			return nil, true
		case text[at] == '"':
			return text[at+1:], true
		case text[at+1] != '"' && text[at+1] != '\\':
			return nil, false
		}
		text = text[at+2:]
	}
}
