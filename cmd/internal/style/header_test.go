package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A reader skims the header of an if, a switch or a for as a question, and misses
// what else it does. So the statement before the semicolon may only set variables
// that the condition tests. Of one call's results, it is enough to test one; and a
// for may declare whatever the loop needs.
func TestHeadersHideNothing(t *testing.T) {
	const root = "../../.."
	files, parsed := token.NewFileSet(), 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && path != root && (name == "testdata" || strings.HasPrefix(name, ".")) {
			return filepath.SkipDir
		}
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		parsed++
		for _, statement := range hiddenStatements(file) {
			at := strings.TrimPrefix(filepath.ToSlash(files.Position(statement.Pos()).String()), root+"/")
			t.Errorf("%s: the header does something that its condition does not test: give that a line of its own", at)
		}
		return nil
	})
	if err != nil || parsed == 0 {
		t.Fatalf("read %d source files: %v", parsed, err)
	}
}

func TestHiddenStatements(t *testing.T) {
	for header, hides := range map[string]bool{
		"if err := f(); err != nil {}":          false,
		"if err = f(); err != nil {}":           false,
		"if x, ok := m[k]; ok {}":               false,
		"if s.x, err = f(); err != nil {}":      false,
		"if s.n++; s.n > limit {}":              false,
		"if s.x = f(); s.x.y == 0 {}":           false,
		"switch x := f(); { case x > 0: }":      false,
		"switch x := f(); y := x.(type) {}":     false,
		"for i, n := 0, f(); i < n; i++ {}":     false,
		"for try := 0; ; try++ {}":              false,
		"if v.a, v.b = a, b; !v.live {}":        true,
		"if a, b = f(), g(); a {}":              true,
		"if a, b := f(), g(); a {}":             true,
		"if x := f(); ready {}":                 true,
		"if x = f(); s.x {}":                    true,
		"if s.x = f(); s.y {}":                  true,
		"if n++; done {}":                       true,
		"if f(); done {}":                       true,
		"if a {} else if x = f(); b {}":         true,
		"switch x = f(); { case y: use(x) }":    true,
		"for s.x = 0; more(); {}":               true,
		"_ = func() { if x, y = f(); done {} }": true,
	} {
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func _() { "+header+" }", 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := len(hiddenStatements(file)) > 0; got != hides {
			t.Errorf("%s: hides something = %v, want %v", header, got, hides)
		}
	}
}

// hiddenStatements returns the statements in headers that break the rule.
func hiddenStatements(file *ast.File) (hidden []ast.Stmt) {
	for node := range ast.Preorder(file) {
		if first, condition := splitHeader(node); first != nil && !serves(first, condition) {
			hidden = append(hidden, first)
		}
	}
	return hidden
}

// splitHeader returns a header's first statement, if the rule applies to it, and the
// parts of its condition. The cases of a switch are such parts.
func splitHeader(node ast.Node) (first ast.Stmt, condition []ast.Node) {
	switch node := node.(type) {
	case *ast.IfStmt:
		return node.Init, []ast.Node{node.Cond}
	case *ast.ForStmt:
		if first, ok := node.Init.(*ast.AssignStmt); ok && first.Tok == token.DEFINE {
			return nil, nil
		}
		return node.Init, []ast.Node{node.Cond}
	case *ast.TypeSwitchStmt:
		return node.Init, []ast.Node{node.Assign}
	case *ast.SwitchStmt:
		condition = []ast.Node{node.Tag}
		for _, clause := range node.Body.List {
			for _, value := range clause.(*ast.CaseClause).List {
				condition = append(condition, value)
			}
		}
		return node.Init, condition
	}
	return nil, nil
}

// serves reports whether a statement is there for the sake of the condition.
func serves(statement ast.Stmt, condition []ast.Node) bool {
	tested := func(variable ast.Expr) bool {
		return slices.ContainsFunc(condition, func(part ast.Node) bool { return part != nil && mentions(part, variable) })
	}
	switch statement := statement.(type) {
	case *ast.IncDecStmt:
		return tested(statement.X)
	case *ast.AssignStmt:
		if len(statement.Rhs) == 1 {
			return slices.ContainsFunc(statement.Lhs, tested)
		}
		return !slices.ContainsFunc(statement.Lhs, func(variable ast.Expr) bool { return !tested(variable) })
	}
	return false
}

func mentions(root ast.Node, variable ast.Expr) bool {
	fields := map[ast.Expr]bool{} // the x of s.x is not the variable x
	for node := range ast.Preorder(root) {
		if selector, ok := node.(*ast.SelectorExpr); ok {
			fields[selector.Sel] = true
		}
		if expr, ok := node.(ast.Expr); ok && !fields[expr] && types.ExprString(expr) == types.ExprString(variable) {
			return true
		}
	}
	return false
}
