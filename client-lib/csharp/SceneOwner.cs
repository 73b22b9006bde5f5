using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Sward
{
    /// <summary>Told of a change from within the call that makes it. It may read the scene.</summary>
    public delegate void SceneListener(Scene scene, SceneEvent told);

    /// <summary>A replica or a runtime. It belongs to one thread at a time, and only Dispose frees it.
    /// What a listener throws comes out of the call that it was told from, once that has done its work.</summary>
    public abstract class SceneOwner : IDisposable
    {
        internal readonly byte[] Error = new byte[SwardException.NativeBytes];
        GCHandle self;
        IntPtr handle;
        SceneListener listener;
        ExceptionDispatchInfo thrown;
        int callbacks;

        internal SceneOwner(SceneListener listener)
        {
            this.listener = listener;
            Scene = new Scene(this);
            self = GCHandle.Alloc(this);
        }

        public Scene Scene { get; }

        internal IntPtr User => GCHandle.ToIntPtr(self);

        internal IntPtr Handle
        {
            get => self.IsAllocated ? handle : throw new ObjectDisposedException(GetType().Name);
            set => handle = value;
        }

        /// <summary>For a call that C does not allow from within its callbacks.</summary>
        internal IntPtr IdleHandle => callbacks == 0 ? Handle : throw new InvalidOperationException(
            $"a listener may not do this to its {GetType().Name}; wait until the call that told it has returned");

        /// <summary>Tells a listener that starts late of everything in the scene, as if it had just arrived.</summary>
        public void Replay(SceneListener late)
        {
            _ = IdleHandle;
            SceneListener usual = listener;
            listener = late;
            Native.sward_scene_replay(Scene.Handle, Callbacks.Event, User);
            listener = usual;
            Check(Status.Ok);
        }

        public void Dispose()
        {
            if (!self.IsAllocated)
                return;
            Destroy(IdleHandle);
            self.Free();
            Check(Status.Ok);
        }

        internal abstract void Destroy(IntPtr owned);

        internal void Tell(IntPtr scene, ref NativeEvent told)
        {
            // A runtime tells of its settings before it has been opened.
            Scene.Handle = scene;
            EnterCallback();
            try
            {
                listener?.Invoke(Scene, new SceneEvent(ref told));
            }
            catch (Exception cause)
            {
                ThrowLater(cause);
            }
            LeaveCallback();
        }

        internal void EnterCallback() => callbacks++;
        internal void LeaveCallback() => callbacks--;

        internal void ThrowLater(Exception cause) => thrown = thrown ?? ExceptionDispatchInfo.Capture(cause);

        /// <summary>Null for a call that went well.</summary>
        internal SwardException FailureOf(Status status)
        {
            if (status == Status.Ok)
                return null;
            using (var pin = new Pin(Error))
                return SwardException.At(pin.Address);
        }

        /// <summary>Ends every call that can fail or call back.</summary>
        internal void Check(Status status)
        {
            if (thrown != null && callbacks == 0)
            {
                ExceptionDispatchInfo first = thrown;
                thrown = null;
                first.Throw();
            }
            if (status != Status.Ok)
                throw FailureOf(status);
        }
    }
}
