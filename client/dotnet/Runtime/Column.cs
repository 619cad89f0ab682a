#nullable enable
using System;
using System.Collections.Generic;

namespace Tickwire
{
    /// <summary>
    /// One component of all the entities that have or inherit it. It follows its mirror, and reading it
    /// allocates nothing unless it has grown. The order means nothing.
    /// </summary>
    public sealed unsafe class Column<T> : IDisposable where T : unmanaged, IComponent, IFlat
    {
        private readonly Mirror mirror;
        private readonly List<Prediction> predictions = new List<Prediction>();
        private IntPtr handle;
        private EntityId[] ids = new EntityId[16];
        private T[] rows = new T[16];
        private int count;
        private long readAt = -1;

        internal Column(Mirror mirror, string? name, bool smooth)
        {
            this.mirror = mirror;
            NativeMemory memory = mirror.Memory.Start();
            Native.Layout layout = Layout.Of<T>(memory);
            byte* component = memory.Text(default(T).ComponentName, name);
            IntPtr opened;
            Native.Check(Native.tw_column_open(mirror.Handle, component, &layout, smooth ? Native.Smooth : 0, &opened));
            handle = opened;
            mirror.Columns.Add(this);
        }

        public int Count => Refreshed().count;
        // Debian's Mono cannot index a ReadOnlySpan.
        /// <summary>These two are copies, in the same order. They last until the mirror is polled or sends.</summary>
        public Span<EntityId> Ids => Refreshed().ids.AsSpan(0, count);
        public Span<T> Rows => Refreshed().rows.AsSpan(0, count);

        public Enumerator GetEnumerator() => new Enumerator(Ids, Rows);

        public bool TryGet(EntityId entity, out T row)
        {
            T found = default;
            int status = Native.Check(Native.tw_column_get(Handle, entity.Value, &found));
            GC.KeepAlive(mirror);
            row = found;
            return status == Native.Ok;
        }

        /// <summary>
        /// Makes the row of the player's own entity show it as it will be once the room has applied the
        /// commands that are on their way. The step runs when such a command or input is sent, and again after
        /// each tick until it is acknowledged. It must change nothing else, and cannot use the mirror.
        /// </summary>
        public void Predict<TCommand>(PredictionStep<T, TCommand> step) where TCommand : unmanaged, ICommand, IFlat
        {
            NativeMemory memory = mirror.Memory.Start();
            Native.Layout layout = Layout.Of<TCommand>(memory);
            var prediction = new Prediction(mirror, (row, command) => step(ref *(T*)row, in *(TCommand*)command));
            predictions.Add(prediction);
            byte* name = memory.Text(default(TCommand).CommandName);
            Native.Check(Native.tw_column_predict(Handle, name, &layout, Prediction.Callback, prediction.User));
            mirror.EndChange();
        }

        /// <summary>Disposing of the mirror does this too.</summary>
        public void Dispose()
        {
            if (handle == IntPtr.Zero) return;
            Native.Check(Native.tw_column_close(handle));
            handle = IntPtr.Zero;
            readAt = -1;
            foreach (Prediction prediction in predictions) prediction.Dispose();
            mirror.Columns.Remove(this);
        }

        private IntPtr Handle => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(GetType().Name);

        private Column<T> Refreshed()
        {
            while (readAt != mirror.Changes)
            {
                nint needed;
                int status;
                fixed (EntityId* idArray = ids)
                fixed (T* rowArray = rows)
                {
                    status = Native.tw_column_read(Handle, idArray, rowArray, ids.Length, &needed);
                }
                if (status == Native.TooSmall)
                {
                    ids = new EntityId[needed + needed / 4];
                    rows = new T[ids.Length];
                    continue;
                }
                Native.Check(status);
                (count, readAt) = ((int)needed, mirror.Changes);
            }
            return this;
        }

        public ref struct Enumerator
        {
            private readonly Span<EntityId> ids;
            private readonly Span<T> rows;
            private int position;

            internal Enumerator(Span<EntityId> ids, Span<T> rows)
            {
                this.ids = ids;
                this.rows = rows;
                position = -1;
            }

            public (EntityId Id, T Row) Current => (ids[position], rows[position]);
            public bool MoveNext() => ++position < ids.Length;
        }
    }
}
