using System;
using System.IO;
using static Sward.Marshalling;
using static Sward.Native;

namespace Sward
{
    /// <summary>Returns room for run.Count blades, such as a mapped GPU buffer; or IntPtr.Zero to pass the run over.
    /// It may lower run.Count.</summary>
    public delegate IntPtr RoomForRun(ref Run run);

    [Flags]
    public enum RuntimeOptions
    {
        None = 0,

        /// <summary>Place the blades of an invalid bake from its inputs.</summary>
        Fallback = 1,

        /// <summary>Check every byte on opening; otherwise each run is checked as it is read.</summary>
        FullCheck = 2
    }

    /// <summary>A bake in a shipped game: see sward/runtime.h. An invalid bake opens, and State then says so.
    /// The listener is first told from within the constructor, and may only read the scene.</summary>
    public sealed class Runtime : SceneOwner
    {
        readonly Func<string, Stream> openFile;
        RoomForRun roomFor;

        public Runtime(string folder, SceneListener listener = null, RuntimeOptions options = RuntimeOptions.None)
            : this(Utf8(folder, nameof(folder)), null, listener, options)
        {
        }

        /// <summary>For a bake in an archive. <paramref name="openFile"/> gives a stream that can seek, which is then
        /// the runtime's to dispose; or null if the bake has no file of that name.</summary>
        public Runtime(Func<string, Stream> openFile, SceneListener listener = null,
                       RuntimeOptions options = RuntimeOptions.None)
            : this(null, openFile ?? throw new ArgumentNullException(nameof(openFile)), listener, options)
        {
        }

        Runtime(byte[] folder, Func<string, Stream> openFile, SceneListener listener, RuntimeOptions options)
            : base(listener)
        {
            this.openFile = openFile;
            try
            {
                using (var path = new Pin(folder))
                using (var files = new Pin(openFile == null ? null : new[] { Callbacks.Files(User) }))
                    Open(new NativeRuntimeOptions {
                        Size = SizeOf<NativeRuntimeOptions>(), Folder = path.Address, Files = files.Address,
                        Fallback = options.HasFlag(RuntimeOptions.Fallback),
                        FullCheck = options.HasFlag(RuntimeOptions.FullCheck), GpuStride = SizeOf<Blade>(),
                        OnEvent = Callbacks.Event, User = User
                    });
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public RuntimeState State
        {
            get
            {
                var state = new RuntimeState { Size = SizeOf<RuntimeState>() };
                sward_runtime_get_state(IdleHandle, ref state);
                return state;
            }
        }

        /// <summary>For a bake that is not valid: what differs, and what to do.</summary>
        public string Message => TextAt(State.Message);

        /// <summary>Makes the scene hold the chunks of the area, nearest first, and drops the others.</summary>
        public void Load(Area area)
        {
            area.Size = SizeOf<Area>();
            Check(sward_runtime_load(IdleHandle, ref area, Error));
        }

        /// <summary>Converts the runs of the area straight into the game's memory, and keeps none.</summary>
        public void Stream(Area area, RoomForRun room)
        {
            IntPtr runtime = IdleHandle;
            area.Size = SizeOf<Area>();
            roomFor = room ?? throw new ArgumentNullException(nameof(room));
            Check(sward_runtime_stream(runtime, ref area, Callbacks.Room, User, Error));
        }

        // --- Painting sectors ---

        public void Paint(uint sector, Brush brush, params StrokePoint[] points)
        {
            brush.Size = SizeOf<Brush>();
            Check(sward_runtime_paint(IdleHandle, sector, ref brush, points, LengthOf(points, nameof(points)), Error));
        }

        public byte[] SaveMask()
        {
            Check(sward_runtime_save_mask(IdleHandle, out IntPtr bytes, out UIntPtr size, Error));
            return BytesAt(bytes, (long)size);
        }

        /// <summary>Returns how many saved meshes the bake no longer has.</summary>
        public uint RestoreMask(byte[] saved)
        {
            Check(
                sward_runtime_restore_mask(IdleHandle, saved, LengthOf(saved, nameof(saved)), out uint skipped, Error));
            return skipped;
        }

        // --- Footprints ---

        /// <summary>Returns the id to lift it by. A polygon needs an X and a Z for each of its points, and a mask its
        /// bytes.</summary>
        public ulong Lay(Footprint footprint, double[] points = null, byte[] mask = null)
        {
            if (footprint.Shape == FootprintShape.Mask)
                NeedRoom(mask, checked((long)footprint.MaskWidth * footprint.MaskHeight), nameof(mask));
            using (var corners = new Pin(points))
            using (var bytes = new Pin(mask))
            {
                footprint.Size = SizeOf<Footprint>();
                footprint.Points = corners.Address;
                footprint.PointCount = (uint)(points?.Length ?? 0) / 2;
                footprint.Mask = bytes.Address;
                Check(sward_runtime_lay(IdleHandle, ref footprint, out ulong id, Error));
                return id;
            }
        }

        public void Lift(ulong footprint) => Check(sward_runtime_lift(IdleHandle, footprint, Error));

        internal BakeFile OpenFile(string name) => new BakeFile(name, openFile(name));

        internal IntPtr AskForRoom(ref Run run)
        {
            EnterCallback();
            try
            {
                return roomFor(ref run);
            }
            catch (Exception cause)
            {
                ThrowLater(cause);
                return IntPtr.Zero;
            }
            finally
            {
                LeaveCallback();
            }
        }

        internal override void Destroy(IntPtr owned)
        {
            if (owned != IntPtr.Zero)
                sward_runtime_close(owned);
        }

        void Open(NativeRuntimeOptions options)
        {
            Status status = sward_runtime_open(ref options, out IntPtr made, Error);
            if (status == Status.Ok)
            {
                Handle = made;
                Scene.Handle = sward_runtime_scene(made);
            }
            Check(status);
        }
    }
}
