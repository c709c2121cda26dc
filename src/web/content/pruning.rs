//! Leaves in the tree only what stays, for the one reader of HTML to read.

use ego_tree::NodeId;
use html5ever::{QualName, local_name, ns};
use scraper::node::Text;
use scraper::{Html, Node};

use super::passages::Layout;

#[derive(Default)]
pub struct Changes {
    gone: Vec<NodeId>,
    set_apart: Vec<NodeId>,
    revealed: Vec<NodeId>,
    /// Elements that hold blocks, though by their tag they would not end a line.
    made_blocks: Vec<NodeId>,
    /// Images, each with the caption that was left out. Markdown shows a description, and plain text does not.
    described: Vec<(NodeId, String)>,
}

impl Changes {
    pub fn of(layout: &Layout<'_>, kept: &[bool]) -> Self {
        let mut changes = Self { gone: layout.unseen.clone(), set_apart: layout.set_apart.clone(), ..Self::default() };
        let mut kept_before = vec![0; kept.len() + 1];
        for (at, passage) in layout.passages.iter().enumerate() {
            kept_before[at + 1] = kept_before[at] + usize::from(kept[at]);
            if kept[at] {
                continue;
            }
            changes.gone.extend(&layout.nodes[passage.nodes.clone()]);
            if let Some(picture) = layout.picture_of_caption(at).filter(|&picture| kept[picture]) {
                let image = layout.nodes[layout.passages[picture].nodes.start];
                match changes.described.last_mut().filter(|(last, _)| *last == image) {
                    Some((_, caption)) => caption.extend([" ", &passage.text]),
                    None => changes.described.push((image, passage.text.clone())),
                }
            }
        }
        for holder in &layout.holders[1..] {
            let (id, name) = (holder.element.id(), holder.element.value().name());
            if kept_before[holder.passages.start] == kept_before[holder.passages.end]
                && !matches!(name, "td" | "th" | "p" | "div")
            {
                changes.gone.push(id);
            } else if holder.hides {
                changes.revealed.push(id);
            } else if name.contains('-') || name == "span" {
                changes.made_blocks.push(id);
            }
        }
        changes
    }

    pub fn apply(self, dom: &mut Html) {
        let mut change = |id: NodeId, change: &dyn Fn(&mut scraper::node::Element)| {
            if let Some(mut node) = dom.tree.get_mut(id)
                && let Node::Element(element) = node.value()
            {
                change(element);
            }
        };
        self.revealed.into_iter().for_each(|id| {
            change(id, &|element| element.attrs.retain(|(name, _)| !matches!(&*name.local, "style" | "hidden")))
        });
        self.made_blocks.into_iter().for_each(|id| change(id, &|element| element.name.local = local_name!("div")));
        for (id, caption) in self.described {
            change(id, &|image| {
                image.attrs.insert(0, (QualName::new(None, ns!(), local_name!("alt")), caption.as_str().into()))
            });
        }
        for node in dom.tree.values_mut() {
            if let Node::Element(element) = node
                && element.name() == "noscript"
            {
                element.name.local = local_name!("span");
            }
        }
        self.set_apart.into_iter().for_each(|id| {
            _ = dom.tree.get_mut(id).map(|mut node| _ = node.insert_before(Node::Text(Text { text: " ".into() })))
        });
        self.gone.into_iter().for_each(|id| _ = dom.tree.get_mut(id).map(|mut node| node.detach()));
    }
}
