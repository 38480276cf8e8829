//! MiniZinc's output model (`.ozn`), which says how the author's variables follow from FlatZinc's outputs.
//!
//! FlatZinc alone lacks the variables that the compiler has fixed, sets, optional values, the names of an enum's
//! values and, since MiniZinc 2.7.8, the names and indices of arrays.

mod syntax;

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;

use self::syntax::{Declaration, Node};
use super::output::{Array, Form, Labels, Outputs};
use crate::domain::Domain;

/// Definitions refer to each other only a few deep, unless they are circular.
const MAX_DEPTH: usize = 50;
/// A fixed set with more members than this is not listed.
const MAX_MEMBERS: u64 = 1 << 20;

/// What `minizinc` says of a model, beside its FlatZinc.
pub(crate) struct OutputModel {
    ozn: String,
    /// The variables that the author left to the solver.
    decisions: HashMap<String, IgnoredAny>,
    /// Every top-level name, in order of declaration.
    types: IndexMap<String, Type>,
}

#[derive(Default, Deserialize)]
struct Type {
    #[serde(rename = "type")]
    base: String,
    enum_type: Option<String>,
    field_types: Option<FieldTypes>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum FieldTypes {
    Tuple(Vec<Type>),
    Record(HashMap<String, Type>),
}

impl OutputModel {
    /// From the `.ozn` file, and the JSON of `--model-interface-only` and of `--model-types-only`.
    pub fn new(ozn: String, interface: &str, types: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Interface {
            output: HashMap<String, IgnoredAny>,
        }
        #[derive(Deserialize)]
        struct Types {
            var_types: Variables,
        }
        #[derive(Deserialize)]
        struct Variables {
            vars: IndexMap<String, Type>,
        }
        let decisions = serde_json::from_str::<Interface>(interface)?.output;
        Ok(Self { ozn, decisions, types: serde_json::from_str::<Types>(types)?.var_types.vars })
    }

    /// Puts the author's variables in the place of FlatZinc's, single ones before arrays as FlatZinc has them.
    /// An output that none of them accounts for stays, under its own name.
    pub fn translate(&self, outputs: &mut Outputs) {
        let flat = std::mem::take(&mut outputs.named);
        let mut resolver = Resolver {
            declarations: &syntax::declarations(&self.ozn),
            flat: flat.iter().map(|(name, form)| (name.as_str(), form)).collect(),
            used: Vec::new(),
            outputs,
        };
        let (mut named, mut accounted) = (Vec::new(), HashSet::new());
        let (decisions, defined): (Vec<_>, Vec<_>) =
            self.types.iter().enumerate().partition(|(_, (name, _))| self.decisions.contains_key(*name));
        for (position, (name, kind)) in decisions.into_iter().chain(defined) {
            resolver.used.clear();
            let Some(form) = resolver.named(name, kind, 0) else { continue };
            if self.decisions.contains_key(name) || resolver.used.iter().any(|flat| !accounted.contains(flat))
            {
                accounted.extend(resolver.used.drain(..));
                named.push((position, name.clone(), form));
            }
        }
        let left = flat.iter().filter(|(name, _)| !accounted.contains(name.as_str()));
        named.extend(left.map(|(name, form)| (usize::MAX, name.clone(), form.clone())));
        named.sort_by_key(|(position, _, form)| (matches!(form, Form::Array(_)), *position));
        outputs.named = named.into_iter().map(|(_, name, form)| (name, form)).collect();
    }
}

struct Resolver<'a> {
    declarations: &'a HashMap<&'a str, Declaration<'a>>,
    /// FlatZinc's outputs, and those that the current variable has drawn on.
    flat: HashMap<&'a str, &'a Form>,
    used: Vec<&'a str>,
    outputs: &'a mut Outputs,
}

impl<'a> Resolver<'a> {
    fn set(&self, node: &Node, depth: usize) -> Option<Domain> {
        match node {
            _ if depth > MAX_DEPTH => None,
            Node::Range(low, high) => Some(Domain::from(*low..=*high)),
            Node::Set(set) => Some(set.clone()),
            Node::Name(name) => self.set(self.declarations.get(name)?.value.as_ref()?, depth + 1),
            Node::Call("union", parts) => {
                let sets = parts.iter().map(|part| self.set(part, depth + 1)).collect::<Option<Vec<_>>>()?;
                Some(Domain::from_ranges(sets.iter().flat_map(Domain::ranges).copied()))
            }
            _ => None,
        }
    }

    fn ranges(&self, index_sets: &[Node]) -> Option<Vec<(i64, i64)>> {
        index_sets.iter().map(|set| Some(self.set(set, 0)?.bounds().unwrap_or((1, 0)))).collect()
    }

    /// The names of an enum's values, if it is a plain list of them.
    fn labels(&self, kind: &Type) -> Labels {
        let name = kind.enum_type.as_deref()?;
        let Node::List(words) =
            self.declarations.get(&*format!("_enum_to_string_0_{name}"))?.value.as_ref()?
        else {
            return None;
        };
        if self.set(&Node::Name(name), 0).is_some_and(|values| values.size() != words.len() as u64) {
            return None;
        }
        words.iter().map(|word| if let Node::Text(word) = word { Some(word.clone()) } else { None }).collect()
    }

    fn named(&mut self, name: &str, kind: &Type, depth: usize) -> Option<Form> {
        let declaration = self.declarations.get(name)?;
        let form = match &declaration.value {
            Some(Node::Number(truth)) if declaration.is_boolean => Form::Truth(self.constant(*truth)),
            Some(value) => self.form(value, kind, depth + 1)?,
            None => {
                let (&name, &form) = self.flat.get_key_value(name)?;
                self.used.push(name);
                labelled(form.clone(), &self.labels(kind))
            }
        };
        match (form, self.ranges(&declaration.index_sets)) {
            (Form::Array(array), Some(ranges)) => {
                Some(Form::Array(Array::new(ranges, array.entries).ok()?.into()))
            }
            (form, _) => Some(form),
        }
    }

    fn constant(&mut self, value: i64) -> usize {
        self.outputs.add_term(value.into())
    }

    /// The term that is 0 exactly when `node` is.
    fn condition(&mut self, node: &Node, depth: usize) -> Option<usize> {
        term_of(self.form(node, &Type::default(), depth)?)
    }

    fn form(&mut self, node: &Node, kind: &Type, depth: usize) -> Option<Form> {
        Some(match node {
            _ if depth > MAX_DEPTH => return None,
            Node::Number(value) if kind.base == "bool" => Form::Truth(self.constant(*value)),
            Node::Number(value) => Form::Number(self.constant(*value), self.labels(kind)),
            Node::Absent => {
                let never = self.constant(0);
                Form::Optional(never, Form::Truth(never).into())
            }
            Node::Name(name) => self.named(name, kind, depth)?,
            Node::Range(..) | Node::Set(_) | Node::Call("union", _) => {
                let (set, always) =
                    (self.set(node, depth).filter(|set| set.size() <= MAX_MEMBERS)?, self.constant(1));
                Form::Set(set.values().map(|member| (member, always)).collect(), self.labels(kind))
            }
            Node::List(items) => {
                let entries: Vec<_> =
                    items.iter().map(|item| self.form(item, kind, depth + 1)).collect::<Option<_>>()?;
                Form::Array(Array::new(vec![(1, entries.len() as i64)], entries).ok()?.into())
            }
            Node::Fields(fields) => {
                let mut forms = Vec::new();
                for (position, (field, node)) in fields.iter().enumerate() {
                    let kind = match kind.field_types.as_ref()? {
                        FieldTypes::Tuple(kinds) => kinds.get(position)?,
                        FieldTypes::Record(kinds) => kinds.get(*field)?,
                    };
                    forms.push((field.to_string(), self.form(node, kind, depth + 1)?));
                }
                Form::Fields(forms.into())
            }
            Node::Call(function, arguments) => self.call(function, arguments, kind, depth + 1)?,
            Node::Text(_) => return None,
        })
    }

    /// The functions with which MiniZinc's library reshapes arrays and rebuilds sets and optional values.
    fn call(&mut self, function: &str, arguments: &[Node], kind: &Type, depth: usize) -> Option<Form> {
        Some(match (function, arguments) {
            ("int_ne", [value, Node::Number(0)]) => Form::Truth(self.condition(value, depth)?),
            ("reverse_map_ab2si", [flags]) => {
                let Form::Array(flags) = self.form(flags, &Type::default(), depth)? else { return None };
                let member = |(value, flag)| Some((value, term_of(flag)?));
                let members = (flags.ranges[0].0..).zip(flags.entries).map(member);
                Form::Set(members.collect::<Option<_>>()?, self.labels(kind))
            }
            (_, [occurs, value]) if function.starts_with("reverse_map_var_opt") => {
                Form::Optional(self.condition(occurs, depth)?, self.form(value, kind, depth)?.into())
            }
            (_, [index_sets @ .., list]) if function == format!("array{}d", index_sets.len()) => {
                let Form::Array(array) = self.form(list, kind, depth)? else { return None };
                Form::Array(Array::new(self.ranges(index_sets)?, array.entries).ok()?.into())
            }
            _ => return None,
        })
    }
}

fn term_of(form: Form) -> Option<usize> {
    if let Form::Number(term, _) | Form::Truth(term) = form { Some(term) } else { None }
}

fn labelled(mut form: Form, labels: &Labels) -> Form {
    let entries =
        if let Form::Array(array) = &mut form { &mut array.entries } else { std::slice::from_mut(&mut form) };
    for entry in entries {
        if let Form::Number(_, own) = entry {
            own.clone_from(labels);
        }
    }
    form
}
