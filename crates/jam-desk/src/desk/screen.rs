//! A desk's windows: which one has the focus, and what it shows.

use super::Desk;
use crate::picture::Picture;
use crate::wait::{wait_for, wait_for_some};
use x11rb::connection::Connection;
use x11rb::protocol::res::{ClientIdMask, ClientIdSpec, ConnectionExt as _};
use x11rb::protocol::xproto::{
    AtomEnum, ConnectionExt as _, CreateWindowAux, ImageFormat, WindowClass,
};

impl Desk {
    /// Waits for a window to have the focus, and returns its ID.
    pub fn window(&self) -> u32 {
        wait_for_some("a window", || self.active_window())
    }

    /// The window manager keeps the ID of the window with the focus in a property of the root.
    fn active_window(&self) -> Option<u32> {
        let request = self.x11.intern_atom(false, b"_NET_ACTIVE_WINDOW");
        let name = request.unwrap().reply().unwrap().atom;
        let request = self
            .x11
            .get_property(false, self.root(), name, AtomEnum::WINDOW, 0, 1);
        let property = request.unwrap().reply().unwrap();
        let window = property.value32()?.next()?;
        if window == x11rb::NONE {
            return None;
        }
        Some(window)
    }

    fn root(&self) -> u32 {
        self.x11.setup().roots[0].root
    }

    /// Gives a window the focus, also if it is minimised, and waits until it has it.
    pub fn focus(&self, window: u32) {
        wait_for("the focus", || {
            // The window manager ignores this for a new window that it has not yet seen.
            let arguments = format!("windowactivate {window}");
            self.environment.succeeds("xdotool", &arguments) && self.active_window() == Some(window)
        });
    }

    /// Opens a small window, which takes the focus.
    pub fn steal_focus(&self) {
        const SIDE: u16 = 40;
        let window = self.x11.generate_id().unwrap();
        self.x11
            .create_window(
                x11rb::COPY_DEPTH_FROM_PARENT,
                window,
                self.root(),
                0, // x
                0, // y
                SIDE,
                SIDE,
                0, // The border's width
                WindowClass::INPUT_OUTPUT,
                x11rb::COPY_FROM_PARENT,
                &CreateWindowAux::default(),
            )
            .unwrap();
        self.x11.map_window(window).unwrap().check().unwrap();
        self.focus(window);
    }

    /// Minimises a window, and waits until it has lost the focus.
    pub fn minimise(&self, window: u32) {
        self.xdotool(&format!("windowminimize {window}"));
        wait_for("the window to be minimised", || {
            self.active_window() != Some(window)
        });
    }

    /// Runs an xdotool command, such as `windowmove 1234 10 10`.
    #[track_caller]
    pub fn xdotool(&self, command: &str) {
        self.run("xdotool", command);
    }

    /// How many connections a process has to the X server.
    pub fn connections_of(&self, process_id: u32) -> usize {
        let process_id_of_every_client = ClientIdSpec {
            client: 0,
            mask: ClientIdMask::LOCAL_CLIENT_PID,
        };
        let request = self.x11.res_query_client_ids(&[process_id_of_every_client]);
        let clients = request.unwrap().reply().unwrap().ids;
        clients
            .iter()
            .filter(|client| client.value == [process_id])
            .count()
    }

    /// What the window with the focus shows.
    ///
    /// It has no pixels while the window is being moved or lies partly off the screen.
    pub fn picture(&self) -> Picture {
        const ALL_PLANES: u32 = !0;
        let window = self.window();
        let area = self.x11.get_geometry(window).unwrap().reply().unwrap();
        let request = self.x11.get_image(
            ImageFormat::Z_PIXMAP,
            window,
            0, // x
            0, // y
            area.width,
            area.height,
            ALL_PLANES,
        );
        let mut pixels = Vec::new();
        if let Ok(image) = request.unwrap().reply() {
            for &[blue, green, red, _] in image.data.as_chunks().0 {
                pixels.push([red, green, blue]);
            }
        }
        Picture {
            size: [area.width.into(), area.height.into()],
            pixels,
        }
    }
}
