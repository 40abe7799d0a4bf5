package clientconfig

import (
	"path"
	"slices"
	"strings"
)

// A filter returns the key by which a client keeps a tool from its model, or "".
type filter func(tool string) (key string)

// Hides returns the key of the client's own list that keeps a tool from the model, or "".
func (s Server) Hides(tool string) (key string) {
	for _, hides := range s.filters {
		if key := hides(tool); key != "" {
			return key
		}
	}
	return ""
}

// filtersIn reads an entry's allowlist and denylist.
func filtersIn(entry *node) []filter {
	var filters []filter
	for _, list := range entry.members() {
		names := list.values()
		if list.is(stringKind) {
			names = strings.Split(list.text, ",")
		} else if !list.is(arrayKind) {
			continue
		}
		var allows bool
		switch list.name {
		case "enabled_tools", "includeTools", "tools":
			allows = true
		case "available_tools":
			allows = len(names) > 0 // for Goose, an empty list is none
		case "disabled_tools", "excludeTools", "disabledTools":
		default:
			continue
		}
		filters = append(filters, func(tool string) string {
			listed := slices.ContainsFunc(names, func(name string) bool {
				name, _, _ = strings.Cut(name, "(") // Gemini CLI takes "tool(arguments)"
				return matches(strings.TrimSpace(name), tool)
			})
			if listed == allows {
				return ""
			}
			return list.name
		})
	}
	return filters
}

// rulesFilter reads opencode's rules, whose patterns are for SERVER_TOOL. The last that matches counts.
func rulesFilter(root *node, server string) filter {
	tools, permission := root.member("tools"), root.member("permission")
	return func(tool string) (key string) {
		name := strings.Map(func(r rune) rune {
			if r == '-' || isWordRune(r) {
				return r
			}
			return '_'
		}, server+"_"+tool)
		if permission.value() == "deny" {
			return permission.name
		}
		for _, rules := range []*node{tools, permission} {
			for _, rule := range rules.members() {
				if !matches(rule.name, name) {
					continue
				}
				key = ""
				if rule.text == "false" || rule.text == "deny" {
					key = rules.name
				}
			}
		}
		return key
	}
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a malformed pattern is only a name
	return matched || pattern == name || pattern == "*"
}
