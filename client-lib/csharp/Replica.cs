using System;
using static Sward.Marshalling;
using static Sward.Native;

namespace Sward
{
    /// <summary>A live copy of a level, and the way to edit it: see sward/replica.h. A Link carries its messages.
    /// No call waits for the daemon. One that returns a number gives its last batch, which events then name.
    /// The listener may paint and subscribe, but not poll or dispose.</summary>
    public sealed class Replica : SceneOwner
    {
        /// <summary>With <paramref name="predict"/>, own strokes show in the scene's maps at once.</summary>
        public Replica(string artist, SceneListener listener = null, bool predict = false) : base(listener)
        {
            try
            {
                using (var name = new Pin(Utf8(artist, nameof(artist))))
                {
                    // ClientWebSocket does not tell of pongs, so only the pulse shows that a quiet line is alive.
                    var options = new NativeReplicaOptions {
                        Size = SizeOf<NativeReplicaOptions>(), Artist = name.Address, OnEvent = Callbacks.Event,
                        User = User, Predict = predict, Pulse = true
                    };
                    Check(sward_replica_create(ref options, out IntPtr made, Error));
                    Handle = made;
                    Scene.Handle = sward_replica_scene(made);
                }
            }
            catch
            {
                Dispose();
                throw;
            }
        }

        public ReplicaState State
        {
            get
            {
                var state = new ReplicaState { Size = SizeOf<ReplicaState>() };
                sward_replica_get_state(Handle, ref state);
                return state;
            }
        }

        /// <summary>The one that is open, which ends with the replica.</summary>
        internal Link Link { get; set; }

        public void Subscribe(View view)
        {
            view.Size = SizeOf<View>();
            Check(sward_replica_subscribe(Handle, ref view, Error));
        }

        // --- Painting ---

        public void BeginStroke(uint surface, Brush brush)
        {
            brush.Size = SizeOf<Brush>();
            Check(sward_replica_begin_stroke(Handle, surface, ref brush, Error));
        }

        public void AddPoints(params StrokePoint[] points) =>
            Check(sward_replica_add_points(Handle, points, LengthOf(points, nameof(points)), Error));

        public void LiftStroke(uint surface) => Check(sward_replica_lift_stroke(Handle, surface, Error));

        public ulong EndStroke() => Batch(sward_replica_end_stroke(Handle, Error));

        public ulong Paint(uint surface, Brush brush, params StrokePoint[] points)
        {
            brush.Size = SizeOf<Brush>();
            return Batch(
                sward_replica_paint(Handle, surface, ref brush, points, LengthOf(points, nameof(points)), Error));
        }

        /// <summary>From an array of bytes; or for heights, of the type that Scene.Grid gives.</summary>
        public ulong WriteTexels(uint surface, Channel channel, TexelRect texels, Array samples)
        {
            Scene.Grid(surface, channel, out TexelGrid grid);
            NeedSamples(samples, texels, grid);
            using (var pin = new Pin(samples))
                return Batch(sward_replica_write_texels(Handle, surface, channel, texels, pin.Address, Error));
        }

        /// <summary>A command of docs/http.md, with its arguments as a JSON object.</summary>
        public ulong Request(string command, string arguments = "{}") => Batch(
            sward_replica_request(Handle, Utf8(command, nameof(command)), Utf8(arguments, nameof(arguments)), Error));

        public ulong Upload(byte[] file) =>
            Batch(sward_replica_upload(Handle, file, LengthOf(file, nameof(file)), Error));

        ulong Batch(Status status)
        {
            Check(status);
            return State.LastBatch;
        }

        // --- For transports other than Link ---

        /// <summary>The next message to send, or null.</summary>
        public byte[] TakeOutgoing()
        {
            IntPtr bytes = sward_replica_take_outgoing(IdleHandle, out UIntPtr size);
            return bytes == IntPtr.Zero ? null : BytesAt(bytes, (long)size);
        }

        /// <summary>After a SwardException, close the connection.</summary>
        public void Receive(byte[] message) => Check(Apply(message));

        public void Disconnected(SwardException cause) => Check(sward_replica_disconnected(
            IdleHandle, (cause ?? throw new ArgumentNullException(nameof(cause))).ToNative(), Error));

        /// <summary>Leaves what a listener throws for the next Check.</summary>
        internal Status Apply(byte[] message) =>
            sward_replica_receive(IdleHandle, message, LengthOf(message, nameof(message)), Error);

        internal override void Destroy(IntPtr owned)
        {
            Link?.Dispose();
            if (owned != IntPtr.Zero)
                sward_replica_destroy(owned);
        }
    }
}
