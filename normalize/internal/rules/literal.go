package rules

import "github.com/dlclark/regexp2/v2/syntax"

// requiredLiteral returns text that a line must hold for a part of a pattern
// to match, or nil. Lines without it need not be decoded or matched.
func requiredLiteral(node *syntax.RegexNode) (literal []byte) {
	if node.Options&syntax.IgnoreCase != 0 {
		return nil
	}
	switch node.T {
	case syntax.NtMulti:
		return encodeRunes(nil, node.Str)
	case syntax.NtOne:
		return encodeRunes(nil, []rune{node.Ch})
	case syntax.NtOneloop, syntax.NtOnelazy, syntax.NtOneloopatomic:
		if node.M > 0 {
			return encodeRunes(nil, []rune{node.Ch})
		}
	case syntax.NtLoop, syntax.NtLazyloop:
		if node.M > 0 {
			return requiredLiteral(node.Children[0])
		}
	case syntax.NtConcatenate, syntax.NtCapture, syntax.NtGroup, syntax.NtAtomic, syntax.NtPosLook:
		for _, child := range node.Children {
			if found := requiredLiteral(child); len(found) > len(literal) {
				literal = found
			}
		}
	default:
	}
	return literal
}
